"""Cards, events and scores for a terminal. Everything is a rich `Text`, so a name is never read as markup."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from citadels_env import Event, Game
from citadels_env.catalogue.cards import CARDS, DISTRICTS, Card, cards_for, with_coins
from citadels_experiments.play.display.words import score_label

COLOURS = {"noble": "yellow", "religious": "bright_blue", "trade": "green", "military": "red", "unique": "magenta"}
_HEADINGS = {"round": "bold underline", "reveal": "bold", "win": "bold", "silence": "dim", "score": ""}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, but a reader such as `head` that has had enough is no failure."""
        try:
            super().on_broken_pipe()
        except SystemExit:
            raise SystemExit(0) from None


def make_console() -> Console:
    return _Console(markup=False, emoji=False, highlight=False)


def card_text(name: str, beautified: bool = False, cards: Mapping[str, Card] = CARDS) -> Text:
    """A district with its type and cost, or a character with its rank. The type is spelled out as well as coloured."""
    card = cards[name]
    if name in DISTRICTS:
        words = f"{'beautified ' * beautified}{card.title} ({card.label(beautified)})"
    else:
        words = f"{card.title} ({card.number})"
    return Text(words, COLOURS.get(card.type or "", ""))


def cards_text(names: Sequence[str], beautified: Sequence[str] = (), cards: Mapping[str, Card] = CARDS) -> Text:
    return Text(", ").join(card_text(name, coin, cards) for name, coin in with_coins(names, beautified))


def event_lines(events: Iterable[Event], names: Sequence[str]) -> Iterable[Text]:
    """A sentence for each event, with a turn's events indented under its first."""
    for event in events:
        indent = "\n" if event.kind == "round" else "" if event.kind in _HEADINGS else "  "
        if event.is_told:
            yield Text.assemble(indent, (event.sentence(names), _HEADINGS.get(event.kind, "")))


def score_sheet(game: Game, names: Sequence[str]) -> Table:
    """Each player's points line by line, from the engine's scoring."""
    sheet = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left"):
        sheet.add_column(justify=justify, overflow="fold")
    for seat, lines in enumerate(game.score_lines()):
        sheet.add_row(Text(names[seat]), str(sum(lines.values())), style="bold")
        for line, points in lines.items():
            if points or line == "districts":
                sheet.add_row(f"  {score_label(line)}", str(points), _reason(game, seat, line))
        if "haunted_quarter" in game.cities[seat]:
            sheet.add_row("  Haunted Quarter", "", f"counts as {game.haunted_quarter_type()}")
        sheet.add_row()
    return sheet


def _reason(game: Game, seat: int, line: str) -> Text | str:
    if line == "districts":
        return cards_text(game.cities[seat], cards=cards_for(game.options))
    if line == "beautified":
        return "1 for each of: " + ", ".join(CARDS[name].title for name in game.beautified[seat])
    if line == "completion":
        return "the first completed city" if game.completed[seat] == "first" else "a completed city"
    return CARDS[line].text if line in CARDS else "a district of every type"


def verdict(game: Game, names: Sequence[str]) -> Text:
    """Who has won a finished game, and why if it took the tie-break."""
    winner, best = game.winner or 0, max(game.scores)
    words = f"{names[winner]} wins with {best} points"
    if tied := [names[seat] for seat, score in enumerate(game.scores) if score == best and seat != winner]:
        shown = "".join(f" (the {CARDS[name].title})" for name in game.revealed[winner][-1:])
        words += f", level with {' and '.join(tied)}, by revealing the higher rank in the last round{shown}"
    return Text(words + ".", "bold")
