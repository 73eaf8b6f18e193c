"""A tournament on screen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table

from citadels_experiments.reports.numbers import Json, percent, percent_interval, with_error
from citadels_experiments.reports.terminal import new_table, plain, results_console
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.tournament import formatting
from citadels_experiments.tournament.results import REPORT, Results

_MAX_COLUMNS = 6


@contextmanager
def progress_bar(games: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function that counts finished games."""
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not shown, refresh_per_second=2) as progress:
        task = progress.add_task("", total=games)
        yield lambda count: progress.advance(task, count)


def print_results(results: Results) -> None:
    summary, console = results.summary, results_console()
    console.print(plain(summary["title"], "bold"))
    if len(summary["matchups"]) > 1:
        if "cross_play" in summary:
            console.print(_cross_play(summary))
            console.print(*map(plain, formatting.cycles(summary)), sep="\n", soft_wrap=True)
        else:
            console.print(_matchups(summary))
        console.print("Over all matchups:")
    console.print(_standings(summary))
    for line in [formatting.extent(summary), *formatting.usage(summary), *formatting.verdicts(summary)]:
        console.print(plain(line), soft_wrap=True)
    for line in formatting.cautions(summary):
        console.print(plain(line, "yellow"), soft_wrap=True)
    then, now = summary["provenance"], provenance()
    if (then["commit"], then["packages"]["citadels-env"]) != (now["commit"], now["packages"]["citadels-env"]):
        advice = "These games were played by another version of citadels-env. To play them afresh, use a new folder."
        console.print(plain(advice, "yellow"), soft_wrap=True)
    console.print(plain(f"Report: {results.folder / REPORT}"), soft_wrap=True)


def _standings(summary: Json) -> Table:
    table = new_table(["Bot"], ["Seats", "Win rate", "95% interval", "Par", "Score", "Rating"])
    for name, bot in formatting.ranked_overall(summary):
        score, rating = f"{bot['score']['value']:z.1f}", with_error(bot["rating"], 0, sign=True)
        table.add_row(plain(name), f"{bot['seats']:,}", *_win_cells(bot), score, rating)
    return table


def _matchups(summary: Json) -> Table:
    challenge = bool(summary["config"]["challenger"])
    table = new_table(
        ["Challenger vs field"] if challenge else ["Matchup", "Bot"], ["Games", "Win rate", "95% interval", "Par"]
    )
    for matchup in summary["matchups"]:
        for row, (name, bot) in enumerate(formatting.shown_in(matchup, summary)):
            words = [matchup["label"]] if challenge else ["" if row else matchup["label"], name]
            table.add_row(*map(plain, words), f"{bot['games']:,}", *_win_cells(bot))
    return table


def _cross_play(summary: Json) -> Table:
    names = list(summary["cross_play"])
    shown = names if len(names) <= _MAX_COLUMNS else []  # the report has the whole matrix
    table = new_table(["Bot"], ["Alpha-rank", *(f"Among {number}" for number in range(1, len(shown) + 1))])
    for number, name in enumerate(names, 1):
        rates = [percent(summary["cross_play"][name][field]) for field in shown]
        table.add_row(plain(f"{number}. {name}"), f"{summary['alpha_rank'][name]:.3f}", *rates)
    return table


def _win_cells(bot: Json) -> tuple[str, str, str]:
    return percent(bot["win_rate"]), percent_interval(bot), percent(bot["par"])
