"""`citadels bench`"""

import json
import os
import platform
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from citadels_env.common.names import lookup
from citadels_experiments.benchmarks.rows import Row
from citadels_experiments.benchmarks.suites import DEFAULT_SUITES, SUITES
from citadels_experiments.benchmarks.timing import FULL, QUICK
from citadels_experiments.errors import users_mistake
from citadels_experiments.runs.provenance import provenance

BENCH_VERSION = 1
NOTE = (
    "Four players and random play. A step is one player's decision. The peers play other games (hearts and "
    "connect four), so a ratio compares libraries as they are used, not two versions of one game. "
    "Rates are medians of interleaved repeats, in CPU time for one core and wall time for threads."
)
_ONLY_HELP = f"Run only this suite: {', '.join(SUITES)}. The first {len(DEFAULT_SUITES)} are the defaults."
MISSING = "A peer's figure is missing where its library is not installed: see the `bench` and `sb3` extras."


def _figures(value: float | None, games: dict[str, float] | None) -> list[str]:
    shape = [f"{games['steps_per_game']:.0f}", f"{games['forced_share']:.0%}"] if games else ["", ""]
    return ["-" if value is None else f"{value:,.0f}", *shape]


def _table(rows: list[Row]) -> Table:
    """Each peer is on a line below ours, so that the names fit in 80 columns."""
    headings = ("Figure", "Steps\na game", "Forced", "Ratio", "Target")
    numbers = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column(overflow="fold"), *numbers, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), show_edge=False)
    for row in rows:
        short = row["ratio"] is not None and row["target"] is not None and row["ratio"] < row["target"]
        table.add_row(
            f"[bold]{row['name']}[/] [dim]({row['unit']})[/]",
            *_figures(row["ours"], row.get("our_games")),
            "-" if row["ratio"] is None else f"{'[red]' * short}{row['ratio']:.2f}x",
            "-" if row["target"] is None else f"{row['target']:g}x",
        )
        if row["against"]:
            table.add_row(f"  vs {row['against']}", *_figures(row["peer"], row.get("peer_games")))
        table.add_section()
    return table


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Few, short repeats: a rough figure.")] = False,
    only: Annotated[list[str] | None, typer.Option(help=_ONLY_HELP)] = None,
) -> None:
    """Measure our speed, beside that of other libraries if they are installed."""
    with users_mistake():
        names = [lookup(name, SUITES, "suite") for name in only or DEFAULT_SUITES]
    rows: list[Row] = []
    for name in names:
        typer.echo(f"Measuring: {name}", err=True)
        rows += [{"suite": name} | row for row in SUITES[name](QUICK if quick else FULL)]
    if as_json:
        machine: dict[str, Any] = {"processor": platform.processor() or platform.machine(), "cores": os.cpu_count()}
        about = provenance("open_spiel", "pettingzoo", "torch", "sb3-contrib") | machine
        print(json.dumps({"version": BENCH_VERSION, "note": NOTE, "provenance": about, "results": rows}, indent=2))
        return
    console = Console()
    console.print(_table(rows), NOTE)
    if any(row["peer"] is None and row["target"] for row in rows):
        console.print(MISSING)
