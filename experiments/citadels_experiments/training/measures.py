"""What a rollout shows about the learner's play, as scalars for TensorBoard."""

import numpy as np

from citadels_env import ACTIONS
from citadels_experiments.training.config import SELF, verb_of
from citadels_experiments.training.rollouts import Rollout

_IS_PICK = np.array([verb_of(action) == "pick" for action in ACTIONS])


def play_measures(rollout: Rollout, opponents: np.ndarray) -> dict[str, float]:
    """`opponents` [rows] names each row's member of the league."""
    measures = {}
    if (spread := rollout.returns.var()) > 0:
        measures["train/explained_variance"] = 1 - (rollout.returns - rollout.values).var() / spread

    picks = np.flatnonzero(_IS_PICK[rollout.actions])
    taken = np.bincount(rollout.actions[picks], minlength=len(ACTIONS))
    offered = np.bincount(
        rollout.legal[picks][np.arange(rollout.legal.shape[1]) < rollout.counts[picks, None]], minlength=len(ACTIONS)
    )
    for number in np.flatnonzero(offered * _IS_PICK).tolist():
        measures[f"pick_rate/{str(ACTIONS[number]).removeprefix('pick ')}"] = taken[number] / offered[number]

    results = rollout.results
    measures["games/score"] = results["score"].mean()
    measures["games/truncated"] = results["truncated"].mean()
    for name in set(opponents.tolist()) - {SELF}:
        if (faced := (opponents == name)[results["row"]]).any():
            measures[f"league_win_rate/{name}"] = results["won"][faced].mean()
    return {name: float(value) for name, value in measures.items()}
