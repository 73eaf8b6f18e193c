"""A view as text, for people and language models. Names are spelled as in actions."""

from collections.abc import Iterator, Mapping, Sequence

from citadels_env._tables.seat_table import SeatTable
from citadels_env._tables.table import PublicFacts
from citadels_env.catalogue.cards import cards_for, with_coins


def _cards(table: PublicFacts, names: Sequence[str], beautified: Sequence[str] = ()) -> str:
    facts, cards = cards_for(table.options), with_coins(names, beautified)
    return ", ".join(f"{'beautified ' * coin}{name} ({facts[name].label(coin)})" for name, coin in cards)


def _facts(facts: Mapping[str, object], indent: str = "") -> Iterator[str]:
    """One line for each fact that has a value."""
    for label, value in facts.items():
        if value:
            yield f"{indent}{label}: {', '.join(value) if isinstance(value, list | tuple) else value}"


def _seat_lines(table: PublicFacts) -> Iterator[str]:
    seats = zip(
        table.stashes, table.hand_sizes, table.completed, table.revealed, table.cities, table.beautified, strict=True
    )
    for seat, (gold, cards, completed, revealed, city, beautified) in enumerate(seats):
        marks = {
            "crown": seat == table.crown,
            "protected": seat in table.protected,
            f"completed {completed}": completed,
        }
        summary = [f"{gold} gold", f"{cards} in hand", *(mark for mark, applies in marks.items() if applies)]
        yield f"Player {seat}: {', '.join(summary + [f'revealed {name}' for name in revealed])}"
        yield from _facts({"City": _cards(table, city, beautified)}, "  ")


def _status(table: PublicFacts) -> str:
    if table.is_over:
        return f"The game is {'cut short' if table.truncated else 'over'}: Player {table.winner} wins."
    details = "".join(f", {name.replace('_', ' ')} {value}" for name, value in table.pending.items())
    return f"Player {table.actor} decides: {table.decision}{details}"


def describe_table(table: PublicFacts) -> str:
    """What a spectator sees."""
    facts = {
        "Cast": [f"{rank} {name}" for rank, name in table.cast_by_rank.items()],
        "Uniques": [name for name in table.uniques if table.options.numbers.copies[name]],
        "Switches": table.options.switches,
        "House rules": "; ".join(table.options.numbers.changes()),
        "Face up": table.face_up,
        "Called": table.called,
        "Killed": table.killed,
        "Bewitched": table.bewitched,
        "Robbed": table.robbed,
        "Warrants": table.warrants,
        "Threats": table.threats,
        "Tax pot": table.tax_pot,
        "Cards under the museum": table.museum_size,
    }
    lines = [f"Round {table.round}, {table.deck_size} cards in the deck", *_facts(facts)]
    lines += _seat_lines(table)
    if table.final_scores:
        lines.append(f"Scores: {', '.join(map(str, table.final_scores))}")
    return "\n".join([*lines, _status(table)])


def describe_view(view: SeatTable) -> str:
    others = {seat: cards for seat, cards in enumerate(view.known_hands) if seat != view.seat}
    facts: dict[str, object] = {
        "Hand": _cards(view, view.hand) or "empty",
        "Characters": view.characters,
        **{f"Pack {number}": pack for number, pack in enumerate(view.packs, 1)},
        "Discarded face down": view.discarded,
        "Lost to the theater": view.swapped_away,
        "Markers so far": view.marking,
        "Signed warrant": view.signed_warrant,
        "Real threat": view.real_threat,
        "Drawn": _cards(view, view.drawn),
        "Set aside": view.chosen,
        **{f"Player {seat} holds at least": cards for seat, cards in others.items()},
        "Known in the deck": view.known_deck,
        "Known under the museum": view.known_museum,
        "Legal actions": [str(action) for action in view.legal_actions()],
    }
    return "\n".join([describe_table(view), f"You are Player {view.seat}.", *_facts(facts, "  ")])
