"""Fit the estimate that search uses at its horizon: `python -m citadels_experiments.fit_evaluation`.

It prints the module `citadels_agents/mcts/coefficients.py`: a multinomial logistic regression of who won on each
seat's features at the start of a round, in games among heuristic bots.
"""

from typing import Annotated, Any

import numpy as np
from scipy.special import softmax

from citadels_agents.heuristic import HeuristicAgent
from citadels_agents.heuristic.policy import choose
from citadels_agents.mcts.features import FEATURES, STAGES, Feature, Features, describe, stage
from citadels_env import GameOptions
from citadels_env.bot_api import State, Stream, advance, below, is_over
from citadels_env.compiling import Floats, Ints, array_of, entry
from citadels_env.loop_api import Setup, new_game
from citadels_experiments.config_files import load_config
from citadels_experiments.tuning.cma_es import FIRST_SEED, TuneConfig

ROUNDS = 50_000  # recorded at each of the tuning config's tables
_SLIPS = 30  # one choice in this many is random, since search also judges positions that the heuristic avoids
_RIDGE = 10.0
_NEWTON_STEPS = 6

Rows = Annotated[Any, array_of(Features, 2)]  # [round, seat]
Sample = tuple[np.ndarray, np.ndarray]  # features [round, seat, feature], and the winner [round]


@entry
def _record(
    setup: Setup, weights: Floats, seed: int, g: State, rng: Stream, rows: Rows, stages: Ints, won: Ints
) -> None:
    """Play games until the rows are full."""
    filled = 0
    while filled < len(rows):
        seed += 1
        new_game(g, setup, seed)
        first, seen = filled, g.round_number
        while not is_over(g):
            if g.round_number > seen and filled < len(rows):
                for seat in range(g.players):
                    describe(g, seat, rows[filled, seat])
                stages[filled], seen = stage(g), g.round_number
                filled += 1
            slips = g.legal_count == 1 or below(rng, _SLIPS) == 0
            advance(g, g.legal[below(rng, g.legal_count)] if slips else choose(g, weights, rng))
        for row in range(first, filled):
            won[row] = g.winner


def collect(tables: list[GameOptions], rounds: int) -> list[list[Sample]]:
    """For each stage, a sample from each table."""
    weights = HeuristicAgent().parameters
    samples: list[list[Sample]] = [[] for _ in range(STAGES)]
    for index, options in enumerate(tables):
        rows = np.zeros((rounds, options.players), Features.dtype)
        stages, won = np.zeros((2, rounds), np.int64)
        _record(options.setup, weights, FIRST_SEED + index * rounds, State(), Stream(), rows, stages, won)
        for now in np.unique(stages):
            samples[now].append((rows["of"][stages == now].astype(np.float32), won[stages == now]))
    return samples


def fit(samples: list[Sample]) -> np.ndarray:
    """The coefficients of greatest likelihood, by Newton's method. Tables of any size share them."""
    coefficients = np.zeros(FEATURES)
    for _ in range(_NEWTON_STEPS):
        slope, curvature = -_RIDGE * coefficients, _RIDGE * np.eye(FEATURES)
        for features, won in samples:
            chances = softmax(features @ coefficients, axis=1)[..., None]
            centred = features - (chances * features).sum(axis=1, keepdims=True)
            slope += centred[np.arange(len(won)), won].sum(axis=0)
            scaled = (centred * np.sqrt(chances)).reshape(-1, FEATURES)
            curvature += scaled.T @ scaled
        coefficients += np.linalg.solve(curvature, slope)
    return coefficients


def main() -> None:
    tables = [GameOptions.of(table) for table in load_config("tune_heuristic", TuneConfig).tables]
    by_feature = np.array([fit(samples) for samples in collect(tables, ROUNDS)]).T.round(3)
    print('"""For each feature, its weight at each stage. From `python -m citadels_experiments.fit_evaluation`."""')
    print("\nCOEFFICIENTS = {")
    for feature in Feature:
        print(f'    "{feature.name.lower()}": {by_feature[feature].tolist()},')
    print("}")


if __name__ == "__main__":
    main()
