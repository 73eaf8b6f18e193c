"""`solve`: a small game's equilibrium, into a folder that is then a bot."""

import os
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from citadels_agents.model_files import SOLUTION_FILE
from citadels_agents.solution import PolicyTable
from citadels_env import GameOptions
from citadels_env.game_tree import GameTree, estimated_size, why_not_small
from citadels_experiments.config_files import Settings
from citadels_experiments.config_files.fields import Options
from citadels_experiments.errors import users_mistake
from citadels_experiments.reports.page import render_html
from citadels_experiments.runs import Run
from citadels_experiments.runs.files import REPORT
from citadels_experiments.runs.progress import Progress
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.solving.cfr import DiscountedCFR
from citadels_experiments.solving.measures import observations_of
from citadels_experiments.solving.policies import in_proportion, judge, likeliest_only, uniform
from citadels_experiments.solving.report import report_of

RESULT_FILE = "solution.json"
RESULT_VERSION = 1

_ENCODINGS = ("sparse", "universal")  # `compact` holds what `universal` does
_CHECKS_APART = 1.1  # as a ratio of iterations


class SolveConfig(Settings):
    game: Options
    nash_conv: float | None = Field(None, gt=0)
    """It stops once the solution is this near an equilibrium: by default 0.001, or 0.005 above a million histories."""
    iterations: int = Field(10_000, gt=0, le=10**9)
    """Or else after this many."""

    @model_validator(mode="after")
    def _check_game(self) -> Self:
        if reason := why_not_small(GameOptions.of(self.game)):
            raise ValueError(reason)
        return self


def solve(config: SolveConfig, out: str | os.PathLike[str], progress: bool = False) -> dict[str, Any]:
    """Return what `solution.json` holds. A folder that is finished and intact is only read."""
    options = GameOptions.of(config.game)
    config = config.model_copy(
        update={"nash_conv": config.nash_conv or (0.001 if estimated_size(options) < 6 else 0.005)}
    )
    with Run(out, "solve", progress=progress) as run:
        files = [SOLUTION_FILE, REPORT, RESULT_FILE]
        run.claim(config.model_dump() | {"game": options.as_dict()}, files)
        if not all(map(run.folder.intact, files)):
            table, result = _solved(options, config, run.progress)
            result |= {"config": config.model_dump(), "provenance": provenance()}
            with run.folder.writing(SOLUTION_FILE) as partial, partial.open("wb") as file:
                table.save(file)
            run.folder.write(REPORT, render_html(report_of(result)))
            run.folder.write_json(RESULT_FILE, result)
        return run.folder.read_json(RESULT_FILE, RESULT_VERSION, ["nash_conv"])


def _solved(options: GameOptions, config: SolveConfig, progress: Progress) -> tuple[PolicyTable, dict[str, Any]]:
    estimate = round(10 ** estimated_size(options))
    progress.start("Histories, by an estimate", estimate, transient=True)
    with users_mistake():
        tree = GameTree(options, lambda histories: progress.update(min(histories, estimate)))
    solver = DiscountedCFR(tree)
    curve = list(_converge(solver, config.nash_conv or 0, config.iterations, progress, "Solving"))
    stored = solver.average_policy().astype(np.float32)
    policy = in_proportion(tree, stored.astype(np.float64))  # as the bot will play it
    found, order = judge(tree, policy), np.argsort(tree.keys)
    return PolicyTable(options, tree.keys[order], tree.first[order], stored), {
        "version": RESULT_VERSION,
        "game": options.as_dict(),
        "nash_conv": found.nash_conv,
        "value": found.value,
        "information_sets": tree.information_sets,
        "information_sets_with_a_choice": len(tree),
        "histories": tree.histories,
        "iterations": solver.iterations,
        "convergence": curve,
        "uniform_nash_conv": judge(tree, uniform(tree)).nash_conv,
        "likeliest_only_nash_conv": judge(tree, likeliest_only(tree, policy)).nash_conv,
        "observations": {name: _from_observations(tree, name, solver.iterations, progress) for name in _ENCODINGS},
        "first_picks": list(_first_picks(tree, policy)),
    }


def _converge(solver: DiscountedCFR, target: float, most: int, progress: Progress, label: str) -> Iterator[list[float]]:
    """Iterate, and now and then yield the iterations so far and the NashConv. The bar counts on a log scale."""
    progress.start(label, 100)
    while solver.iterations < most:
        for _ in range(solver.iterations, min(int(_CHECKS_APART * solver.iterations) + 1, most)):
            solver.iterate()
        gap = judge(solver.tree, solver.average_policy()).nash_conv
        yield [solver.iterations, gap]
        if is_near := gap <= target:
            done = 1.0
        else:
            done = max(np.log(2 / gap) / np.log(2 / max(target, 1e-9)), solver.iterations / most)
        progress.update(int(100 * done), f"NashConv {gap:.2g} after {solver.iterations:,} iterations")
        if is_near:
            return


def _from_observations(tree: GameTree, encoding: str, iterations: int, progress: Progress) -> dict[str, Any]:
    """The best policy that as many iterations find, if it may depend only on the present observation."""
    progress.start(f"Reading the {encoding} observations", 1, transient=True)
    seen = observations_of(tree, encoding)
    curve = _converge(DiscountedCFR(tree, seen.rows), 0, iterations, progress, f"From {encoding} observations")
    return {"distinct": len(seen.masks), "nash_conv": min(gap for _, gap in curve)}


def _first_picks(tree: GameTree, policy: np.ndarray) -> Iterator[dict[str, Any]]:
    """Each seat's first pick of the game, for each thing that it can have seen."""
    for seat in (0, 1):
        for index in np.flatnonzero(tree.parent == seat).tolist():
            view = tree.view(index)
            names = [str(action).removeprefix("pick ") for action in view.legal_actions()]
            picks = dict(zip(names, policy[tree.first[index] : tree.first[index + 1]].tolist(), strict=True))
            yield {"seat": seat, "hand": view.hand, "face_up": view.face_up, "picks": picks}
