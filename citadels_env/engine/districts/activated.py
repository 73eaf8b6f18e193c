"""Uniques that their owner chooses to use during a turn."""

from citadels_env.compiling import bit, has_bit, jit
from citadels_env.engine.actions import USE_ARMORY, USE_LABORATORY, USE_MUSEUM, USE_SMITHY
from citadels_env.engine.asking import ask, offer, offer_city
from citadels_env.engine.cards import District, mask_of
from citadels_env.engine.cities import bury_rubble, is_completed, pull_down
from citadels_env.engine.codes import Decision, Happening
from citadels_env.engine.log import announce, confide_cards
from citadels_env.engine.moves import discard_chosen, gain_cards, gain_gold, move_chosen, pay_gold
from citadels_env.engine.piles import add, holds
from citadels_env.engine.state import TUCKED, State

LABORATORY_GOLD = 2
SMITHY_PRICE = 2
SMITHY_CARDS = 3
_ACTIVATED = mask_of((District.ARMORY, District.LABORATORY, District.MUSEUM, District.SMITHY))


@jit
def _use(g: State, district: int) -> None:
    g.turn.districts_used |= bit(district)
    announce(g, Happening.USE_DISTRICT, g.turn.seat, subject=district)


@jit
def armory_victims(g: State) -> int:
    """Armory: is destroyed together with any other district. Neither city may be completed (R24)."""
    if is_completed(g, g.turn.seat):
        return 0
    seats = 0
    for seat in range(g.players):
        if g.city[seat].kinds & ~bit(District.ARMORY) and not is_completed(g, seat):
            seats |= bit(seat)
    return seats


@jit
def aim_armory(g: State, seat: int) -> None:
    g.pending.seat = seat
    ask(g, Decision.ARMORY_DISTRICT)


@jit
def offer_armory_targets(g: State) -> None:
    offer_city(g, g.pending.seat, bit(District.ARMORY))


@jit
def fire_armory(g: State, district: int, beautified: bool) -> None:
    pull_down(g, g.turn.seat, District.ARMORY, holds(g.beautified[g.turn.seat], District.ARMORY))
    pull_down(g, g.pending.seat, district, beautified)
    bury_rubble(g)


@jit
def run_laboratory(g: State, district: int) -> None:
    """Laboratory: turns a card into two gold."""
    add(g.chosen, district)
    discard_chosen(g, g.turn.seat)
    gain_gold(g, g.turn.seat, LABORATORY_GOLD)


@jit
def tuck_under_museum(g: State, district: int) -> None:
    """Museum: takes a card face down, which goes wherever the Museum goes. Its points are in `points.py`."""
    seat = g.turn.seat
    add(g.chosen, district)
    announce(g, Happening.TUCK, seat, amount=1)
    confide_cards(g, bit(seat), g.chosen)
    move_chosen(g, seat, TUCKED, bit(seat))


@jit
def _run_smithy(g: State) -> None:
    """Smithy: turns two gold into three cards."""
    pay_gold(g, g.turn.seat, SMITHY_PRICE)
    gain_cards(g, g.turn.seat, SMITHY_CARDS)


@jit
def offer_uses(g: State) -> None:
    seat = g.turn.seat
    ready = g.city[seat].kinds & _ACTIVATED & ~g.turn.districts_used
    if not ready:
        return
    if has_bit(ready, District.ARMORY) and armory_victims(g):
        offer(g, USE_ARMORY)
    if has_bit(ready, District.LABORATORY) and g.piles[seat].total:
        offer(g, USE_LABORATORY)
    if has_bit(ready, District.MUSEUM) and g.piles[seat].total:
        offer(g, USE_MUSEUM)
    if has_bit(ready, District.SMITHY) and g.gold[seat] >= SMITHY_PRICE and g.deck_size:
        offer(g, USE_SMITHY)


@jit
def use(g: State, action: int) -> None:
    if action == USE_ARMORY:
        ask(g, Decision.ARMORY_SEAT)  # Not marked as used: it is gone, and works again if drawn and rebuilt.
    elif action == USE_LABORATORY:
        _use(g, District.LABORATORY)
        ask(g, Decision.LABORATORY_CARD)
    elif action == USE_MUSEUM:
        _use(g, District.MUSEUM)
        ask(g, Decision.MUSEUM_CARD)
    else:
        _use(g, District.SMITHY)
        _run_smithy(g)
