"""A review's chance of winning over the game, as text and as a page."""

import html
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
    mistakes = {move.step for move in review.moves if move.mistake}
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
    """One offline HTML file. Pointing at a mistake tells what was played and what was better."""
    import plotly.graph_objects as go  # It would slow the start of every analysis.

    def words(action: str) -> str:
        return html.escape(action_words(action, review.seat, names))

    chances, mistakes = review.chances, [move for move in review.moves if move.mistake]
    line = go.Scatter(
        x=[chance.step for chance in chances],
        y=[chance.win for chance in chances],
        text=[f"Round {chance.round}" for chance in chances],
        name="After each choice",
        mode="lines",
    )
    marks = go.Scatter(
        x=[move.step for move in mistakes],
        y=[move.win for move in mistakes],
        text=[f"{words(move.played)}, not {words(move.best)}: {move.loss:.1%} lost" for move in mistakes],
        error_y={"array": [move.loss for move in mistakes], "symmetric": False, "arrayminus": [0] * len(mistakes)},
        name="Mistakes, with the chance lost",
        mode="markers",
    )
    figure = go.Figure([line, marks]).update_layout(
        title=f"{html.escape(names[review.seat])}: chance of winning",
        xaxis_title="Step",
        yaxis={"range": [-0.02, 1.02], "tickformat": ".0%"},
        legend={"orientation": "h", "y": -0.2},
        template="plotly_white",
    )
    return str(figure.to_html(config={"displayModeBar": False}))
