"""Advice and reviews on screen."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from citadels_env import View
from citadels_env.catalogue.cards import CARDS
from citadels_env.render.questions import question
from citadels_experiments.analysis.advice import Advice
from citadels_experiments.analysis.reviews import Move, Review
from citadels_experiments.analysis.searches import Progress
from citadels_experiments.play.advice.charts import headline, text_chart
from citadels_experiments.play.display.words import action_words
from citadels_experiments.runs.progress import Progress as ProgressBar

_LEAST_ODDS_SHOWN = 0.005


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On standard error, so that it mixes with no JSON."""
    with ProgressBar() as bar:

        def show(done: int, total: int) -> None:
            if done == 1:
                bar.start(label, total, transient=sys.stderr.isatty())
            bar.update(done)

        yield show


def advice_parts(
    advice: Advice, view: View, names: Sequence[str], left_out: Sequence[str] = ()
) -> Iterator[RenderableType]:
    yield Text(f"{names[view.seat]}, round {view.round}. {question(view, names)}", "bold")
    table = _table(["Action"], ["Chance of winning", "Behind the best"], [""])
    for place, line in enumerate(advice.actions):
        behind = _with_error(line.behind, line.behind_error) if place else ""
        verdict = "" if line.worse else "level" if len(advice.level) > 1 else "best"
        action = Text(action_words(str(line.action), view.seat, names))
        table.add_row(action, _with_error(line.win, line.error), behind, verdict)
    yield table
    yield Text("± is one standard error of the search. It leaves out the bot's own bias.", "dim")
    if left_out:
        yield Text(f"The chances are averaged over what the position leaves out: {', '.join(left_out)}.")
    rivals = [seat for seat, odds in enumerate(advice.characters) if odds and seat != view.seat]
    if rivals:
        table = _table(["Player"], [], ["Probably holds"])
        for seat in rivals:
            odds = [(name, chance) for name, chance in advice.characters[seat].items() if chance >= _LEAST_ODDS_SHOWN]
            table.add_row(Text(names[seat]), ", ".join(f"{CARDS[name].title} {_odds(chance)}" for name, chance in odds))
        yield table


def review_parts(review: Review, names: Sequence[str], console: Console, every_move: bool) -> Iterator[RenderableType]:
    mistakes = review.mistakes
    agreed = sum(move.played == move.best for move in review.moves)
    yield Text(f"{names[review.seat]}: choices {len(review.moves)}, clear mistakes {len(mistakes)}", "bold")
    yield Text(f"{headline(review)} The bot agrees with {agreed} of them.")
    if moves := review.moves if every_move else mistakes:
        table = _table([], ["Step", "Round"], ["Decision", "Played", "The bot's choice", "Chance lost"])
        for move in moves:
            played, best = (Text(action_words(action, review.seat, names)) for action in (move.played, move.best))
            table.add_row(str(move.step), str(move.round), move.decision.replace("_", " "), played, best, _loss(move))
        yield table
    if review.chances:
        yield Text("Chance of winning", "bold")
        yield Text("\n".join(text_chart(review, console.width, console.options.ascii_only)), no_wrap=True)


def _loss(move: Move) -> str:
    if move.mistake:
        return _with_error(move.loss, move.error)
    return "" if move.played == move.best else "too close to call"


def _with_error(chance: float, error: float) -> str:
    return f"{chance:.1%} ± {100 * error:.1f}"


def _odds(chance: float) -> str:
    """Only what is certain shows as 100%."""
    return f"{chance if chance > 1 - 1e-6 else min(chance, 0.99):.0%}"


def _table(first: Sequence[str], numbers: Sequence[str], last: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in (*first, *numbers, *last):
        table.add_column(heading, justify="right" if heading in numbers else "left", overflow="fold")
    return table
