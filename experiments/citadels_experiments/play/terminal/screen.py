"""What the player sees. It is all drawn from their view, so it can show no secret."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from citadels_env import GameOptions, View
from citadels_env.catalogue.cards import CARDS, cards_for
from citadels_experiments.play.display.terminal import card_text, cards_text
from citadels_experiments.play.terminal.menu import MenuItem


def columns(rows: Iterable[Sequence[Text | str]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    for column in grid.columns:
        column.overflow = "fold"
    return grid


def _titles(*cards: str | None) -> str:
    return ", ".join(CARDS[card].title for card in cards if card)


def _facts(facts: Mapping[str, object]) -> list[Text]:
    line = "; ".join(f"{label}: {value}" for label, value in facts.items() if value)
    return [Text(line)] if line else []


def table(view: View, names: Sequence[str]) -> RenderableType:
    facts = {
        "Face up": _titles(*view.face_up),
        "Killed": _titles(view.killed),
        "Bewitched": _titles(view.bewitched),
        "Robbed": _titles(view.robbed),
        "Warrants": _titles(*view.warrants),
        "Signed": _titles(view.signed_warrant),
        "Threats": _titles(*view.threats),
        "Real threat": _titles(view.real_threat) if view.threats else "",
        "Tax pot": view.tax_pot,
        "Under the Museum": view.museum_size,
    }
    seats = columns(
        (Text(names[seat], "bold reverse" if seat == view.seat else "bold"), _seat(view, seat))
        for seat in range(view.players)
    )
    heading = Rule(Text(f"Round {view.round}, {view.deck_size} cards in the deck"), characters="-", style="dim")
    return Group(heading, *_facts(facts), seats)


def _seat(view: View, seat: int) -> Text:
    city = view.cities[seat]
    facts = [f"{view.stashes[seat]} gold", f"{view.hand_sizes[seat]} in hand", f"{len(city)} built"]
    facts += ["CROWN"] * (seat == view.crown) + ["COMPLETED"] * bool(view.completed[seat])
    facts += [f"revealed {_titles(*view.revealed[seat])}"] * bool(view.revealed[seat])
    facts += ["safe from rank 8"] * (seat in view.protected)
    known = view.known_hands[seat] if seat != view.seat else []
    lines = [
        Text(", ".join(facts)),
        cards_text(city, view.beautified[seat], cards_for(view.options)),
        *_facts({"known to hold": _titles(*known)}),
    ]
    return Text("\n").join(line for line in lines if line)


def own_cards(view: View) -> RenderableType:
    facts = {
        "Your gold": str(view.gold),
        "you are": _titles(*view.characters),
        "chosen": _titles(*view.chosen, *view.marking),
    }
    hand = cards_text(view.hand, cards=cards_for(view.options))
    return Group(*_facts(facts), Text("Your hand: ") + (hand or Text("empty")))


def menu(question: str, choices: Sequence[MenuItem]) -> RenderableType:
    rows = [(f"{number:>3}", choice.label, choice.explanation) for number, choice in enumerate(choices, 1)]
    grid = columns(rows)
    grid.columns[2].style = "dim"
    return Group(Text(question, "bold"), grid)


def card_guide(names: Iterable[str], options: GameOptions) -> RenderableType:
    cards = cards_for(options)
    return columns((card_text(name, cards=cards), cards[name].text or "It has no ability.") for name in names)
