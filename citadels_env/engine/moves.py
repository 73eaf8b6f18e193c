"""The basic moves that cards are made of: gold and cards changing places, and what each seat learns from it."""

from citadels_env.compiling import assign, bit, bits, clear, has_bit, jit
from citadels_env.engine.cards import NO_DISTRICT
from citadels_env.engine.chance import below
from citadels_env.engine.codes import Happening
from citadels_env.engine.deck import draw, put_under_deck
from citadels_env.engine.log import announce, confide_cards
from citadels_env.engine.piles import add, card_at, change, copies, remove
from citadels_env.engine.state import LOOSE, NOBODY, State


@jit
def gain_gold(g: State, seat: int, amount: int, kind: int = Happening.GAIN_GOLD) -> None:
    g.gold[seat] += amount
    announce(g, kind, seat, amount=amount)


@jit
def pay_gold(g: State, seat: int, amount: int) -> None:
    g.gold[seat] -= amount
    announce(g, Happening.PAY, seat, amount=amount)


@jit
def give_gold(g: State, giver: int, taker: int, amount: int, kind: int = Happening.GIVE_GOLD) -> None:
    g.gold[giver] -= amount
    g.gold[taker] += amount
    announce(g, kind, giver, taker, amount=amount)


@jit
def take_gold(g: State, taker: int, giver: int, amount: int, kind: int = Happening.TAKE_GOLD) -> None:
    g.gold[giver] -= amount
    g.gold[taker] += amount
    announce(g, kind, taker, giver, amount=amount)


@jit
def gain_cards(g: State, seat: int, count: int, kind: int = Happening.GAIN_CARDS) -> None:
    """Draw into the hand, as many as the deck has (R1)."""
    count = min(count, g.deck_size)
    announce(g, kind, seat, amount=count)
    draw(g, seat, count, seat)


@jit
def draw_loose(g: State, seat: int, count: int) -> None:
    """Draw cards to choose from, as many as the deck has (R1)."""
    count = min(count, g.deck_size)
    announce(g, Happening.DRAW, seat, amount=count)
    draw(g, seat, count, LOOSE)


@jit
def move_chosen(g: State, source: int, target: int, witnesses: int) -> None:
    """Move the chosen cards between two piles. The witnesses see which, and the others only how many.

    A seat that does not see them stays sure of a card in the source only if it knew more copies there than
    left, and becomes sure of one in the target only if it knew more copies than stayed.
    """
    moving = g.chosen.total
    staying = g.piles[source].total - moving
    for district in bits(g.chosen.kinds):
        count = copies(g.chosen, district)
        change(g.piles[source], district, -count)
        change(g.piles[target], district, count)
        for seat in bits(witnesses):
            change(g.known[seat, source], district, -count)
            if seat != target:
                change(g.known[seat, target], district, count)
    for seat in range(g.players):
        if not has_bit(witnesses, seat):
            sure = g.known[seat, source]
            for district in bits(sure.kinds):
                change(g.known[seat, target], district, max(0, copies(sure, district) - staying))
                change(sure, district, -moving)
    clear(g.chosen)


@jit
def keep_loose(g: State, seat: int, district: int) -> None:
    """Take one of the loose cards into the hand, or all of them for NO_DISTRICT."""
    if district == NO_DISTRICT:
        assign(g.chosen, g.piles[LOOSE])
    else:
        add(g.chosen, district)
    announce(g, Happening.KEEP, seat, amount=g.chosen.total)
    confide_cards(g, bit(seat), g.chosen)
    move_chosen(g, LOOSE, seat, bit(seat))


@jit
def discard_chosen(g: State, seat: int) -> None:
    announce(g, Happening.DISCARD, seat, amount=g.chosen.total)
    confide_cards(g, bit(seat), g.chosen)
    move_chosen(g, seat, LOOSE, bit(seat))
    put_under_deck(g, bit(seat))


@jit
def give_chosen(g: State, giver: int, taker: int) -> None:
    announce(g, Happening.GIVE_CARDS, giver, taker, amount=g.chosen.total)
    confide_cards(g, bit(giver) | bit(taker), g.chosen)
    move_chosen(g, giver, taker, bit(giver) | bit(taker))


@jit
def take_card(g: State, taker: int, giver: int, district: int) -> None:
    add(g.chosen, district)
    announce(g, Happening.TAKE_CARD, taker, giver, amount=1)
    confide_cards(g, bit(giver) | bit(taker), g.chosen)
    move_chosen(g, giver, taker, bit(giver) | bit(taker))


@jit
def take_random_card(g: State, taker: int, giver: int) -> None:
    hand = g.piles[giver]
    take_card(g, taker, giver, card_at(hand, below(g.rng, hand.total)))


@jit
def look_at_hand(g: State, seat: int, owner: int) -> None:
    assign(g.known[seat, owner], g.piles[owner])
    announce(g, Happening.SEE_HAND, seat, owner, amount=g.piles[owner].total)
    confide_cards(g, bit(seat) | bit(owner), g.piles[owner])


@jit
def play_from_hand(g: State, seat: int, district: int) -> None:
    """A card leaves a hand face up."""
    remove(g.piles[seat], district)
    for other in range(g.players):
        remove(g.known[other, seat], district)


@jit
def take_crown(g: State, seat: int, giver: int = NOBODY) -> None:
    g.crown = seat
    announce(g, Happening.CROWN, seat, giver)
