"""The agent that plays a trained network."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from torch import nn

from citadels_agents.ppo.model import Model
from citadels_agents.ppo.spaces import Spaces
from citadels_agents.ppo.tensor_files import TensorFileError
from citadels_agents.ppo.threads import torch_threads
from citadels_env import ACTIONS, Action, Game, View

# The logit of an action that is newer than the model: played only when no action that the model knows is legal.
_UNKNOWN_LOGIT = -1e30


class PPOAgent:
    """Samples its actions from a model made by `citadels train`.

    `checkpoint` is a model file or the run's folder. `network` is the class, or its "module:Class" path, of a model
    trained with a network of your own. `temperature` divides the logits; 0 always plays the likeliest action.
    """

    def __init__(
        self,
        checkpoint: str | PathLike[str] | None = None,
        network: str | type[nn.Module] | None = None,
        temperature: float = 1.0,
    ) -> None:
        if checkpoint is None:
            raise ValueError(
                "the ppo agent needs a checkpoint. Train one in a few minutes with `citadels train ppo_quick --out "
                "runs/quick`, then give it as checkpoint: runs/quick/model.safetensors"
            )
        if not isinstance(checkpoint, str | PathLike):
            raise ValueError(f"checkpoint must be the path of a model file, not {checkpoint!r}")
        if not isinstance(temperature, int | float) or not 0 <= temperature < math.inf:
            raise ValueError(f"temperature must be a number, 0 or more, not {temperature!r}")
        path = Path(checkpoint).expanduser()
        self.path = path / "model.safetensors" if path.is_dir() else path
        self.model = Model.load(self.path, network)
        self.temperature = temperature
        stored = self.model.spaces
        try:
            self.spaces = Spaces.current(stored.encoding, **stored.options)
            self._columns = stored.columns_in(self.spaces)
        except (TypeError, ValueError) as error:
            raise TensorFileError(f"{self.path} does not fit this release: {error}") from error
        self._outputs = stored.outputs_for(self.spaces)
        self._table = _table_of(Game(seed=0, **stored.options).view(0)) if stored.encoding == "compact" else None

    def act(self, view: View, rng: np.random.Generator) -> Action:
        return self.act_batch([view], [rng])[0]

    def act_batch(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        """One action per view, from a single pass through the network. Each takes one draw from its own stream."""
        if len(views) != len(rngs):
            raise ValueError(f"{len(views)} views need as many random generators, not {len(rngs)}")
        if not views:
            return []
        draws = np.array([rng.random() for rng in rngs])
        return [ACTIONS[number] for number in sample(self._probabilities_of(views), draws).tolist()]

    def policy(self, view: View) -> dict[str, float]:
        """The probability of each legal action, by name."""
        probabilities = self._probabilities_of([view])[0]
        return {str(action): float(probabilities[int(action)]) for action in view.legal_actions()}

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """[n, actions] the policy for observations and masks in `self.spaces`, such as those of a `BatchEnv`."""
        # Threads gain nothing on batches this small, and they would fight those of a tournament's other workers.
        with torch.inference_mode(), torch_threads(1):
            known = self.model.network(torch.from_numpy(observations.take(self._columns, axis=1)))[0].numpy()
        padded = np.column_stack([known, np.full(len(known), _UNKNOWN_LOGIT)])
        logits = np.where(masks, padded.take(self._outputs, axis=1), -np.inf)
        logits -= logits.max(axis=1, keepdims=True)
        if self.temperature == 0:
            return softmax(np.where(logits == 0, 0.0, -np.inf), axis=1)
        return softmax(logits / self.temperature, axis=1)

    def _probabilities_of(self, views: Sequence[View]) -> np.ndarray:
        masks = np.stack([view.action_mask() for view in views])
        for view, mask in zip(views, masks, strict=True):
            if not mask.any():
                raise ValueError(f"seat {view.seat} has no decision to make")
            if self._table is not None and _table_of(view) != self._table:
                raise ValueError(
                    f"{self.path} was trained with the compact encoding, so it plays only its own table: "
                    f"{self._table[0]} players with the cast and uniques of {self.spaces.options}. "
                    "Train with `encoding: universal` for a model that plays any table"
                )
        return self.probabilities(np.stack([view.observation(self.spaces.encoding) for view in views]), masks)


def sample(probabilities: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """[n] one column per row of probabilities, for draws in [0, 1). A column of probability 0 is never chosen."""
    cumulative = probabilities.cumsum(axis=1, dtype=np.float64)
    return (cumulative > draws[:, None] * cumulative[:, -1:]).argmax(axis=1)


def _table_of(view: View) -> tuple[int, frozenset[str], frozenset[str]]:
    return len(view.stashes), frozenset(view.cast), frozenset(view.uniques)
