"""A model file, fitted to this release's observations and actions."""

from collections.abc import Sequence
from os import PathLike
from typing import cast

import numpy as np
import torch
from torch import nn

from citadels_agents.model_files import model_path
from citadels_agents.networks.cpu_threads import torch_threads
from citadels_agents.networks.model import Model, array_of
from citadels_agents.networks.outputs import run_network
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.bot import packed
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.sparse.tracing import own_outputs
from citadels_agents.networks.tensor_files import TensorFileError
from citadels_env import Game, View

# The logit of an action that is newer than the model: played only when no action that the model knows is legal.
_UNKNOWN_LOGIT = -1e30


class FittedModel:
    """Reads and answers in today's `spaces`, even if the model was trained when those tables were smaller."""

    def __init__(self, checkpoint: str | PathLike[str] | None, network: str | type[nn.Module] | None) -> None:
        self.path = model_path(checkpoint)
        self.model = Model.load(self.path, network)
        stored = self.model.spaces
        self.network = self.model.network
        try:
            self.spaces = Spaces.current(stored.encoding, **stored.options)
            if type(self.network) is SparseNetwork:
                self.network, stored = self.network.fitted_to(self.spaces), self.spaces
            self._columns = stored.columns_in(self.spaces)
        except (TypeError, ValueError) as error:
            raise TensorFileError(f"{self.path} does not fit this release: {error}") from error
        own = own_outputs(self.network)
        self.packed_policy = None
        """The network as compiled code plays it, if it can."""
        if own.policy:
            sparse = cast(SparseNetwork, self.network).fitted_to(self.spaces)
            self.packed_policy = packed(sparse.plan, array_of(sparse.weights))
        self.packed = self.packed_policy if own.value else None
        """The same, if compiled code gives its values too."""
        self._outputs = stored.outputs_for(self.spaces)
        self._table = _table_of(Game(seed=0, **stored.options).view(0)) if stored.encoding == "compact" else None

    @property
    def values_are_chances(self) -> bool:
        """Whether its value is the payoff of `reward: win`, from which the chance of winning follows."""
        origin = self.model.origin
        return not origin.get("exported") and origin.get("config", {}).get("reward", "win") == "win"

    def check_table(self, view: View) -> None:
        if self._table is not None and _table_of(view) != self._table:
            raise ValueError(
                f"{self.path} was trained with the compact encoding, so it plays only its own table: "
                f"{self._table[0]} players with the cast and uniques of {self.spaces.options}. "
                "Train with `encoding: universal` for a model that plays any table"
            )

    def read(self, views: Sequence[View]) -> tuple[np.ndarray, np.ndarray]:
        """The observations and masks of views, each of which must have a decision that the model can make."""
        masks = np.stack([view.action_mask() for view in views])
        for view, mask in zip(views, masks, strict=True):
            if not mask.any():
                raise ValueError(f"seat {view.seat} has no decision to make")
            self.check_table(view)
        return np.stack([view.observation(self.spaces.encoding) for view in views]), masks

    def evaluate(
        self, observations: np.ndarray, masks: np.ndarray | bool = True, memory: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """[n, actions] logits, minus infinity for an illegal action; and [n] the payoff that each seat expects.

        A recurrent network reads [n, memory_size] `memory`, or else a blank one, and leaves the next in its place.
        """
        if observations.shape[1:] != (self.spaces.size,):
            raise ValueError(
                f"{self.path.name} reads the {self.spaces.encoding} encoding, which has {self.spaces.size} values in a "
                f"row, and these observations have the shape {observations.shape}"
            )
        if self.spaces.is_sparse and not self._lists_actions(observations, masks):
            raise ValueError(f"{self.path.name} reads the {self.spaces.encoding} encoding, and these are in another")
        # Threads gain nothing on batches this small, and they would fight those of a tournament's other workers.
        with torch.inference_mode(), torch_threads(1):
            recalled = None if memory is None else torch.from_numpy(memory)
            outputs = run_network(self.network, torch.from_numpy(self._inputs(observations)), recalled)
        known, values = outputs.logits.numpy(), outputs.values.numpy()
        if memory is not None:
            memory[:] = outputs.heads["memory"].numpy()
        padded = np.column_stack([known, np.full(len(known), _UNKNOWN_LOGIT)])
        return np.where(masks, padded.take(self._outputs, axis=1), -np.inf), values

    def _lists_actions(self, observations: np.ndarray, masks: np.ndarray | bool) -> bool:
        """The sparse encodings are alike in shape, but each has its actions where the other has none."""
        highest = observations.max(axis=1, initial=0)
        has_tokens = (highest >= self.spaces.slices["action"].start) | ~np.atleast_2d(masks).any(axis=1)
        return bool((has_tokens & (highest < self.spaces.numbers)).all())

    def _inputs(self, observations: np.ndarray) -> np.ndarray:
        """The observations as the network's own release would have written them."""
        if not self.spaces.is_sparse:
            return observations.take(self._columns, axis=1)
        numbers = np.zeros(self.spaces.numbers, np.int16)
        numbers[self._columns] = np.arange(len(self._columns))
        return numbers.take(observations)


def _table_of(view: View) -> tuple[int, frozenset[str], frozenset[str]]:
    return len(view.stashes), frozenset(view.cast), frozenset(view.uniques)
