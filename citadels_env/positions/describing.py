"""From a game, or from one seat's view of it, to a position."""

from collections.abc import Mapping, Sequence
from itertools import compress, count
from typing import Any

from citadels_env._tables.fields import StateFields, cards_in
from citadels_env._tables.seat_table import SeatTable
from citadels_env._tables.table import PublicFacts
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.common.piles import pile_names
from citadels_env.compiling import bits
from citadels_env.engine.cards import RANKS
from citadels_env.engine.state import IN_DECK, LOOSE, TUCKED, State
from citadels_env.options import GameOptions
from citadels_env.positions.schema import POSITION_VERSION, Position

_DEFAULT_OPTIONS = GameOptions()
RULE_OPTIONS = ("rules", "house_rules", "max_rounds")
"""The options that a position holds when they are not the default."""


def describe(table: PublicFacts, state: State, names: Sequence[str | None]) -> Position:
    """The whole game, with all that it takes to go on exactly as it would."""
    g = StateFields(state.data)
    position, cast, piles = _describe_table(table, g), table.cast_by_rank, g.piles
    position["deck"] = [DISTRICT_NAMES[district] for district in _from_the_top(g, g.deck)]
    for seat, (player, name) in enumerate(zip(position["players"], names, strict=True)):
        player["hand"] = cards_in(piles[seat])
        player["museum"] = cards_in(piles[TUCKED]) if "museum" in player["city"] else []
        player["characters"] = _characters(cast, g.secrets.characters[seat])
        position["players"][seat] = player if name is None else {"name": name} | player
    order = [cast[rank] for rank in g.secrets.slot_rank[: g.now.slot]]
    if _is_before_first_pick(g):
        position["face_down"] = order[0]
    else:
        position["turn"] = _describe_turn(table, g, cards_in(piles[LOOSE]), cards_in(g.chosen))
        position |= {"draft": {"first_pick": _first_to_pick(g), "order": order}} if g.now.drafted else {}
    memory = _describe_memory(g, state.known)
    position |= {"memory": memory} if any(memory) or table.museum_size else {}
    chance = {"seed": g.seed, "draft": g.draft_rng.counter, "effects": g.rng.counter}
    return position | {"tally": _describe_tally(g), "chance": chance}


def describe_view(view: SeatTable) -> Position:
    """The game as one seat sees it, with a number in place of the cards that it cannot name."""
    g, me = StateFields(view.record.data), view.seat
    position: Position = {"version": POSITION_VERSION, "seat": me} | _describe_table(view, g)
    position["deck"] = _known_deck(g)
    steps = list(zip(g.now.slot_seat, g.now.slot_keeps, strict=True))[: g.now.slot]
    for seat, (player, cards) in enumerate(zip(position["players"], view.known_hands, strict=True)):
        player["hand"] = _counted(cards, view.hand_sizes[seat])
        player["museum"] = _counted(view.known_museum, view.museum_size) if "museum" in player["city"] else []
        player["characters"] = _counted(view.revealed[seat], steps.count((seat, True)))
    picked = [view.cast_by_rank[g.secrets.slot_rank[slot]] for slot, step in enumerate(steps) if step == (me, True)]
    gained = [name for name in view.characters if name not in picked]
    own = {"characters": [gained[0] if name == view.swapped_away else name for name in picked]}
    position["players"][me] |= own | _given({"offered": view.packs, "discarded": view.discarded})
    if not _is_before_first_pick(g):
        drawn = view.drawn or pile_names(view.record.known[me, LOOSE])
        loose, chosen = _with_count(drawn, g.piles[LOOSE].total), _with_count(view.chosen, g.chosen.total)
        position["turn"] = _describe_turn(view, g, loose, chosen)
        position |= {"draft": {"first_pick": _first_to_pick(g)}} if g.now.drafted else {}
    return position


def _describe_table(table: PublicFacts, g: State) -> Position:
    """The public part. The callers fill in the places of the rest."""
    seats = zip(table.stashes, table.cities, table.beautified, table.completed, strict=True)
    players = [
        {"gold": gold, "hand": [], "city": city, "beautified": coins, "museum": [], "characters": [], "completed": done}
        for gold, city, coins, done in seats
    ]
    cards = g.deck_size + sum(pile.total for pile in g.piles + g.city) + ("building" in table.pending)
    return {
        "version": POSITION_VERSION,
        "cast": table.cast,
        "uniques": table.uniques,
        **_changed_options(table.options),
        "round": table.round,
        "crown": table.crown,
        "first_crown": g.first_crown,
        "deck": [],
        **_given({"batches": _batches(g), "rest": "none" if cards < table.options.numbers.deck_size else None}),
        "face_up": table.face_up,
        "killed": table.killed,
        "tax_pot": table.tax_pot,
        "players": players,
    }


def _changed_options(options: GameOptions) -> dict[str, Any]:
    changed = [name for name in RULE_OPTIONS if getattr(options, name) != getattr(_DEFAULT_OPTIONS, name)]
    return {name: options.as_dict()[name] for name in changed}


def _describe_turn(table: PublicFacts, g: State, loose: list[Any], chosen: list[Any]) -> dict[str, Any]:
    cast, pending, turn, now, secrets = table.cast_by_rank, table.pending, g.turn, g.now, g.secrets

    def character(rank: int) -> str | None:
        return cast[rank] if rank else None

    swap = now.swapped and {"owner": now.swap_owner, "partner": now.swap_partner}
    facts = {
        "called": table.called,
        "revealed": table.revealed if table.called else None,
        "gathered": turn.gathered,
        "resumed": turn.resumed,
        "took_income": turn.took_income,
        "ability_used": bool(turn.ability_uses),
        "ability_uses": turn.ability_uses > 1 and turn.ability_uses,
        "builds": turn.builds,
        "gold_spent": turn.gold_spent,
        "districts_used": [DISTRICT_NAMES[district] for district in bits(turn.districts_used)],
        "theater": swap
        and swap | _given({"given": character(secrets.swap_given), "taken": character(secrets.swap_taken)}),
        "bewitched": table.bewitched,
        "robbed": table.robbed,
        "warrants": table.warrants,
        "signed_warrant": character(secrets.signed_warrant),
        "possibly_signed": _characters(cast, now.possibly_signed),
        "threats": table.threats,
        "real_threat": character(secrets.real_threat),
        "possibly_real": _characters(cast, now.possibly_real),
        "marking": _characters(cast, secrets.marking),
        "pending": pending,
        "owed": list(bits(g.pending.seats)),
        "loose": loose + ([pending["building"]] if "building" in pending else []),
        "chosen": chosen,
    }
    paid = {"has_paid": turn.has_paid} if turn.has_paid or turn.builds else {}
    return {"decision": table.decision, "actor": table.actor} | _given(facts) | paid


def _describe_memory(g: State, known: Any) -> list[dict[str, Any]]:
    memory: list[dict[str, Any]] = [{} for _ in range(g.players)]
    marks = _from_the_top(g, g.deck_known_to)
    for seat, pile in zip(*(axis.tolist() for axis in known["total"].nonzero()), strict=True):
        if pile == IN_DECK:
            memory[seat]["deck"] = [depth for depth, seats in enumerate(marks) if seats >> seat & 1]
        elif pile in (LOOSE, TUCKED):
            memory[seat]["loose" if pile == LOOSE else "museum"] = pile_names(known[seat, pile])
        else:
            hands = memory[seat].setdefault("hands", [[] for _ in range(g.players)])
            hands[pile] = pile_names(known[seat, pile])
    return memory


def _describe_tally(g: State) -> dict[str, Any]:
    tally, players, picks = g.tally, g.players, g.tally.picks
    return {
        "steps": tally.steps,
        "forced_steps": tally.forced_steps,
        "picks": [list(picks[seat * RANKS + 1 : (seat + 1) * RANKS]) for seat in range(players)],
        "builds": list(tally.builds[:players]),
        "built": [[DISTRICT_NAMES[district] for district in bits(built)] for built in tally.built[:players]],
    }


def _from_the_top(g: State, ring: Sequence[Any]) -> Sequence[Any]:
    return [*ring, *ring][g.deck_top : g.deck_top + g.deck_size]


def _batches(g: State) -> list[list[int]]:
    """The first and last place of each run of cards that were shuffled together."""
    batches: list[list[int]] = []
    for depth in compress(count(), _from_the_top(g, g.deck_joined)):
        if batches and batches[-1][1] == depth - 1:
            batches[-1][1] = depth
        else:
            batches.append([depth - 1, depth])
    return batches


def _known_deck(view: State) -> list[Any]:
    deck: list[Any] = []
    for district, known in zip(view.deck[: view.deck_size], view.deck_known_to, strict=False):
        if known:
            deck.append(DISTRICT_NAMES[district])
        elif deck and isinstance(deck[-1], int):
            deck[-1] += 1
        else:
            deck.append(1)
    return deck


def _is_before_first_pick(g: State) -> bool:
    return bool(g.now.drafted and g.now.slot == 1)


def _first_to_pick(g: State) -> int:
    return int(g.now.slot_seat[1])


def _characters(cast: Mapping[int, str], ranks: int) -> list[str]:
    return [cast[rank] for rank in bits(ranks)]


def _with_count(known: list[str], total: int) -> list[Any]:
    return [*known, total - len(known)] if total > len(known) else known


def _counted(known: list[str], total: int) -> list[Any] | int:
    return _with_count(known, total) if known or not total else total


def _given(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {key: fact for key, fact in facts.items() if fact}
