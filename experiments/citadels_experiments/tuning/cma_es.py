"""Tuning the heuristic's weights by self-play, with CMA-ES."""

import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from citadels_agents.greedy import GreedyAgent
from citadels_agents.heuristic import WEIGHTS, HeuristicAgent
from citadels_env import GameOptions, play_games
from citadels_env.common.names import known_keys, name_list
from citadels_experiments._support.slices import slices
from citadels_experiments.config_files import Settings
from citadels_experiments.config_files.fields import Options
from citadels_experiments.runs import DamagedError, Run, RunFolder
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.runs.site import site_of
from citadels_experiments.tuning.trials import TRIALS_FILE, Trials

with warnings.catch_warnings(action="ignore"):  # cma warns on import where matplotlib is missing
    import cma

RESULT_FILE = "weights.json"
RESULT_VERSION = 1
FIRST_SEED = 2**62
"""Tuning deals have seeds from here up. A tournament's have 53 bits, so no bot is measured on its tuning deals."""

MAX_GAMES = 10**7  # for one candidate

_CLOSE_GAME = 3.0  # points
# No opponent here learns to read a bot's picks, so tuning would only take the mixing away.
_ALL_BUT_MIXING = [name for name in WEIGHTS if name != "mixing"]


def _checked_table(options: dict[str, Any]) -> dict[str, Any]:
    GameOptions.of(options)
    return options


def _checked_weights(weights: dict[str, Any]) -> dict[str, float]:
    return {name: WEIGHTS[name].check(name, value) for name, value in known_keys(weights, WEIGHTS, "weight").items()}


def _checked_names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(name_list(names, WEIGHTS, "weight")))


class TuneConfig(Settings):
    """See docs/bots.md for what each key means."""

    version: int = 1
    seed: int = Field(0, ge=0)
    generations: int = Field(60, ge=1, le=10_000)
    population: int = Field(48, ge=4, le=10_000)
    games: int = Field(48, ge=1, le=10**6)  # for each candidate, at each table
    greedy_games: int = Field(0, ge=0, le=10**6)  # likewise, against `greedy`
    spread: float = Field(1.0, gt=0, le=100)
    tables: list[Annotated[Options, AfterValidator(_checked_table)]] = Field(
        [{"players": 4}], min_length=1, max_length=1000
    )
    start: Annotated[dict[str, Any], AfterValidator(_checked_weights)] = Field(default_factory=dict)
    tune: Annotated[list[str], AfterValidator(_checked_names)] = Field(_ALL_BUT_MIXING)

    @model_validator(mode="after")
    def _enough_to_tune(self) -> Self:
        if len(self.tune) < 2:
            raise ValueError("tune: name at least two weights. To try values of one, sweep it in a tournament")
        if (games := len(self.tables) * (self.games + self.greedy_games)) > MAX_GAMES:
            raise ValueError(
                f"games: {games:,} for each candidate, over all tables, are past the limit of {MAX_GAMES:,}"
            )
        return self


def _agent(config: TuneConfig, point: np.ndarray) -> HeuristicAgent:
    """The bot at a point of the search space, where 0 is the start and each weight is counted in its own steps."""
    weights = HeuristicAgent(weights=config.start).weights
    for name, steps in zip(config.tune, point, strict=True):
        weights[name] = WEIGHTS[name].nearest(round(weights[name] + float(steps) * WEIGHTS[name].step, 3))
    return HeuristicAgent(weights=weights)


def _advantage(run: str, candidate: Any, opponent: Any, tables: list[GameOptions], seeds: np.ndarray) -> float:
    """How far above par a candidate does in every second seat. `seeds` is [table, game].

    A narrow win or loss counts as a bit of both, which leaves less noise than wins alone.
    """
    total = 0.0
    for options, deals in zip(tables, seeds, strict=True):
        seats = np.arange(options.players) % 2 == 1
        bots, won = [candidate if own else opponent for own in seats], np.zeros(len(deals))
        for part in slices(len(deals)):
            site_of(run).require_open()
            scores = play_games(bots, deals[part], options)["score"][:, : options.players]
            shares = np.exp((scores - scores.max(axis=1, keepdims=True)) / _CLOSE_GAME)
            won[part] = shares[:, seats].sum(axis=1) / shares.sum(axis=1)
        total += won.mean() - seats.mean()
    return total / len(tables)


def _fitness(run: str, candidate: Any, opponents: list[tuple[Any, np.ndarray]], tables: list[GameOptions]) -> float:
    """Every game counts alike. Each opponent comes with its seeds."""
    gains = (seeds.size * _advantage(run, candidate, other, tables, seeds) for other, seeds in opponents if seeds.size)
    return float(sum(gains))


def _generations(config: TuneConfig, run: Run) -> Iterator[np.ndarray]:
    """The search's mean after each generation. All candidates of one meet the last mean, on the same deals."""
    rng = np.random.default_rng(config.seed)
    tables = [GameOptions.of(table) for table in config.tables]
    settings = {"popsize": config.population, "CMA_diagonal": True, "verbose": -9}
    own_randomness = {"seed": np.nan, "randn": lambda *shape: rng.standard_normal(shape)}
    search = cma.CMAEvolutionStrategy(np.zeros(len(config.tune)), config.spread, settings | own_randomness)
    trials = Trials(run.folder)
    for _ in range(config.generations):
        seeds = FIRST_SEED + rng.integers(FIRST_SEED, size=(len(tables), config.games + config.greedy_games))
        own, fixed = np.hsplit(seeds, [config.games])
        opponents = [(_agent(config, search.mean), own), (GreedyAgent(), fixed)]
        points = search.ask()
        if (gains := trials.gains(points)) is None:
            tasks = [run.submit(_fitness, run.id, _agent(config, point), opponents, tables) for point in points]
            gains = list(map(run.result, tasks))
            trials.add(points, gains)
        search.tell(points, [-gain for gain in gains])
        yield search.mean.copy()


def _saved_generations(folder: RunFolder) -> int:
    try:
        return int(folder.read_json(RESULT_FILE, RESULT_VERSION, ["generations"])["generations"])
    except DamagedError:
        return 0


def tune(
    config: TuneConfig, out: str | os.PathLike[str], workers: int = 1, progress: bool = False
) -> Mapping[str, float]:
    """Tune, and return all the weights. `out/weights.json` has the result so far after each generation.

    A run that was stopped goes on from its last whole generation.
    """
    identity = config.model_dump() | {"start": HeuristicAgent(weights=config.start).weights}
    origin, means = provenance("cma"), []
    with Run(out, "tuning", workers=workers, progress=progress) as run:
        run.claim(identity, [RESULT_FILE, TRIALS_FILE])
        play_games([HeuristicAgent(), GreedyAgent()], [], {"players": 2})  # compiles here, where Ctrl-C is heard
        saved = _saved_generations(run.folder)
        run.progress.start("Generations", config.generations)
        for mean in _generations(config, run):
            means.append(mean)
            # Self-play circles round its goal, so the result is an average over the last third of the run.
            weights = _agent(config, np.mean(means[2 * len(means) // 3 :], axis=0)).weights
            result = {"version": RESULT_VERSION, "generations": len(means), "weights": weights, "provenance": origin}
            if len(means) > saved:  # The result of an earlier attempt stays until it is overtaken.
                run.folder.write_json(RESULT_FILE, result)
            run.progress.advance()
    return weights
