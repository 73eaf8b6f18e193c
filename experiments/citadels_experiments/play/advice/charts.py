"""A review's chance of winning over the game, as text and as a page."""

from collections.abc import Sequence

import numpy as np

from citadels_experiments.analysis.reviews import Chance, Review
from citadels_experiments.play.display.words import action_words

_ROWS = 10
_MARGIN = " " * len("100% |")
_WIDEST_BAR = 3
_EIGHTHS, _ASCII_EIGHTHS = " ▁▂▃▄▅▆▇█", " __..::##"


def text_chart(review: Review, width: int, ascii_only: bool) -> list[str]:
    """Bars in the order of play. Under them, `!` marks a mistake, and a number the start of a round."""
    chances, room = review.chances, max(1, width - len(_MARGIN))
    bar = max(1, min(_WIDEST_BAR, room // len(chances)))
    groups = [[chances[i] for i in part] for part in np.array_split(range(len(chances)), min(room, len(chances)))]
    blocks, lines = _ASCII_EIGHTHS if ascii_only else _EIGHTHS, []
    for row in reversed(range(_ROWS)):
        heights = [min(8, max(0, round(8 * (group[-1].win * _ROWS - row)))) for group in groups]
        label = f"{(row + 1) / _ROWS:.0%}" if row + 1 in (_ROWS, _ROWS // 2) else ""
        lines.append(f"{label:>4} |" + "".join(blocks[height] * bar for height in heights))
    mistakes = {move.step for move in review.mistakes}
    marks = ("!" if any(chance.step in mistakes for chance in group) else "-" for group in groups)
    lines.append("  0% +" + "".join(mark.ljust(bar, "-") for mark in marks))
    return [line.rstrip() for line in (*lines, "round " + _round_numbers(groups, bar))]


def _round_numbers(groups: Sequence[Sequence[Chance]], bar: int) -> str:
    line, last = "", None
    for column, group in enumerate(groups):
        if group[-1].round != last and len(line) <= column * bar:
            line = f"{line.ljust(column * bar)}{group[-1].round} "
        last = group[-1].round
    return line


def chart_page(review: Review, names: Sequence[str]) -> str:
    """One offline HTML file, with the chart and the mistakes."""
    # Imported here, as they would slow the start of every analysis.
    from citadels_experiments.reports.content import Column, FigureTable, Lines, Report, Section
    from citadels_experiments.reports.numbers import COUNT, RATE
    from citadels_experiments.reports.page import render_html

    name, chances, mistakes = names[review.seat], review.chances, review.mistakes
    chart = [
        Column("Seat", [name] * len(chances)),
        Column("Step", [chance.step for chance in chances], COUNT),
        Column("Chance of winning", [chance.win for chance in chances], RATE),
    ]
    table = [
        Column("Played", [action_words(move.played, review.seat, names) for move in mistakes]),
        Column("Better", [action_words(move.best, review.seat, names) for move in mistakes]),
        Column("Step", [move.step for move in mistakes], COUNT),
        Column("Round", [move.round for move in mistakes], COUNT),
        Column("Chance lost", [move.loss for move in mistakes], RATE),
    ]
    sections = [
        Section("Chance of winning", "After each choice.", Lines("chances", chart) if chances else None),
        Section(
            "Mistakes",
            "The costliest first." if mistakes else "None.",
            FigureTable("mistakes", table) if mistakes else None,
        ),
    ]
    return render_html(Report(f"Review of {name}", [], [headline(review)], [], sections, {}, None))


def headline(review: Review) -> str:
    return f"On average a choice gave away {review.loss_share:.0%} of what was at stake in it."
