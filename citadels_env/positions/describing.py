"""From a game, or from one seat's view of it, to a position."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from citadels_env._tables.seat_table import SeatTable
from citadels_env._tables.table import PublicFacts
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.common.piles import pile_names
from citadels_env.compiling import bits
from citadels_env.engine.state import IN_DECK, LOOSE, TUCKED, State
from citadels_env.options import GameOptions
from citadels_env.positions.schema import POSITION_VERSION, Position

_DEFAULT_OPTIONS = GameOptions().as_dict()
RULE_OPTIONS = ("rules", "house_rules", "max_rounds")
"""The options that a position holds when they are not the default."""


def describe(table: PublicFacts, g: State, names: Sequence[str | None]) -> Position:
    """The whole game, with all that it takes to go on exactly as it would."""
    position, cast = _describe_table(table, g), table.cast_by_rank
    position["deck"] = [DISTRICT_NAMES[district] for district in _from_the_top(g, g.deck).tolist()]
    for seat, (player, name) in enumerate(zip(position["players"], names, strict=True)):
        player["hand"] = pile_names(g.piles[seat])
        player["museum"] = pile_names(g.piles[TUCKED]) if "museum" in player["city"] else []
        player["characters"] = _characters(cast, g.secrets.characters[seat])
        position["players"][seat] = player if name is None else {"name": name} | player
    order = [cast[rank] for rank in g.secrets.slot_rank[: g.now.slot]]
    if _is_before_first_pick(g):
        position["face_down"] = order[0]
    else:
        position["turn"] = _describe_turn(table, g, pile_names(g.piles[LOOSE]), pile_names(g.chosen))
        position |= {"draft": {"first_pick": _first_to_pick(g), "order": order}} if g.now.drafted else {}
    memory = _describe_memory(g)
    position |= {"memory": memory} if any(memory) or table.museum_size else {}
    chance = {"seed": g.seed, "draft": int(g.draft_rng.counter), "effects": int(g.rng.counter)}
    return position | {"tally": _describe_tally(g), "chance": chance}


def describe_view(view: SeatTable) -> Position:
    """The game as one seat sees it, with a number in place of the cards that it cannot name."""
    g, me = view.record, view.seat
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
        drawn = view.drawn or pile_names(g.known[me, LOOSE])
        loose, chosen = _with_count(drawn, int(g.piles[LOOSE].total)), _with_count(view.chosen, int(g.chosen.total))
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
    options = table.options.as_dict()
    cards = g.deck_size + g.piles["total"].sum() + g.city["total"].sum() + ("building" in table.pending)  # type: ignore[call-overload]
    return {
        "version": POSITION_VERSION,
        "cast": table.cast,
        "uniques": table.uniques,
        **{name: options[name] for name in RULE_OPTIONS if options.get(name) != _DEFAULT_OPTIONS.get(name)},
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


def _describe_turn(table: PublicFacts, g: State, loose: list[Any], chosen: list[Any]) -> dict[str, Any]:
    cast, pending, turn, now, secrets = table.cast_by_rank, table.pending, g.turn, g.now, g.secrets

    def character(rank: int) -> str | None:
        return cast[rank] if rank else None

    swap = now.swapped and {"owner": int(now.swap_owner), "partner": int(now.swap_partner)}
    facts = {
        "called": table.called,
        "revealed": table.revealed if table.called else None,
        "gathered": bool(turn.gathered),
        "resumed": bool(turn.resumed),
        "took_income": bool(turn.took_income),
        "ability_used": bool(turn.ability_uses),
        "ability_uses": turn.ability_uses > 1 and int(turn.ability_uses),
        "builds": int(turn.builds),
        "gold_spent": int(turn.gold_spent),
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
    paid = {"has_paid": bool(turn.has_paid)} if turn.has_paid or turn.builds else {}
    return {"decision": table.decision, "actor": table.actor} | _given(facts) | paid


def _describe_memory(g: State) -> list[dict[str, Any]]:
    memory: list[dict[str, Any]] = [{} for _ in range(g.players)]
    marks = _from_the_top(g, g.deck_known_to)
    for seat, pile in np.argwhere(g.known["total"]).tolist():
        if pile == IN_DECK:
            memory[seat]["deck"] = np.flatnonzero(marks >> seat & 1).tolist()
        elif pile in (LOOSE, TUCKED):
            memory[seat]["loose" if pile == LOOSE else "museum"] = pile_names(g.known[seat, pile])
        else:
            hands = memory[seat].setdefault("hands", [[] for _ in range(g.players)])
            hands[pile] = pile_names(g.known[seat, pile])
    return memory


def _describe_tally(g: State) -> dict[str, Any]:
    tally, players = g.tally, g.players
    return {
        "steps": int(tally.steps),
        "forced_steps": int(tally.forced_steps),
        "picks": tally.picks[:players, 1:].tolist(),
        "builds": [int(count) for count in tally.builds[:players]],
        "built": [[DISTRICT_NAMES[district] for district in bits(built)] for built in tally.built[:players]],
    }


def _from_the_top(g: State, ring: Any) -> np.ndarray:
    return np.take(ring, np.arange(g.deck_size) + g.deck_top, mode="wrap")


def _batches(g: State) -> list[list[int]]:
    """The first and last place of each run of cards that were shuffled together."""
    batches: list[list[int]] = []
    for depth in np.flatnonzero(_from_the_top(g, g.deck_joined)).tolist():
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
