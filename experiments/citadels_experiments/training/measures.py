"""What a rollout shows about the learner's play, as scalars for TensorBoard."""

from collections.abc import Sequence

import numpy as np

from citadels_experiments.training.config import SELF
from citadels_experiments.training.rollouts import Rollout


def play_measures(rollout: Rollout, actions: Sequence[str], opponents: np.ndarray) -> dict[str, float]:
    """`actions` names the action numbers, and `opponents` [rows] each row's member of the league."""
    measures = {}
    if (spread := rollout.returns.var()) > 0:
        measures["train/explained_variance"] = 1 - rollout.advantages.var() / spread

    picks = [number for number, name in enumerate(actions) if name.startswith("pick ")]
    taken = np.bincount(rollout.actions, minlength=len(actions))
    for number, offered in zip(picks, rollout.masks[:, picks].sum(axis=0), strict=True):
        if offered:
            measures[f"pick_rate/{actions[number].removeprefix('pick ')}"] = taken[number] / offered

    results = rollout.results
    if len(results):
        measures["games/score"] = results["score"].mean()
        measures["games/truncated"] = results["truncated"].mean()
    faced = opponents[results["row"]]
    for name in set(faced.tolist()) - {SELF}:
        measures[f"league_win_rate/{name}"] = results["won"][faced == name].mean()
    return {name: float(value) for name, value in measures.items()}
