"""The decisions of one gradient step, as a loss sees them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.listed_policy import listed_policy
from citadels_agents.networks.outputs import Outputs, run_network
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_env import ACTIONS, Layout
from citadels_experiments.training.rollouts import Rollout


class Columns:
    """A rollout's arrays on the learner's device. Each goes there once, when a loss first reads it."""

    def __init__(self, rollout: Rollout, device: torch.device, secret_layout: Layout) -> None:
        self.rollout, self.device, self.secret_layout = rollout, device, secret_layout
        self._tensors: dict[int, tuple[np.ndarray, Tensor]] = {}  # by id, which the array keeps its own

    def tensor(self, array: np.ndarray) -> Tensor:
        if id(array) not in self._tensors:
            tensor = torch.as_tensor(array)
            self._tensors[id(array)] = array, (tensor.float() if tensor.is_floating_point() else tensor).to(self.device)
        return self._tensors[id(array)][1]


class Minibatch:
    """What was collected, and what the network makes of it now. Each field is worked out when it is first read.

    A policy is `[n, k]`: the log-probabilities of each decision's legal actions, and then padding of probability 0.
    For a recurrent network the `samples` come step by step, and `steps` is how many sequences reach each step.
    [n] `weights` scale the gradient that each sample sends into the network, whatever the loss.
    """

    loss: Tensor
    """For a config's `loss`: the algorithm's own."""

    def __init__(
        self,
        network: nn.Module,
        columns: Columns,
        samples: Tensor,
        steps: Sequence[int] = (),
        weights: Tensor | None = None,
    ) -> None:
        self.network, self._columns, self._rollout, self._steps = network, columns, columns.rollout, steps
        self.samples = samples  # [n] their indices in the rollout
        rollout = columns.rollout
        self.legal = self._take(rollout.legal).long()  # [n, k] the legal actions
        self.counts = self._take(rollout.counts).long()  # [n] of those
        self.places = self._take(rollout.places)  # [n] of the actions taken, in `legal`
        self.old_log_probs = self._take(rollout.log_probs)  # [n] when the actions were drawn
        self.advantages = self._take(rollout.advantages)  # [n]
        self.returns = self._take(rollout.returns)  # [n]
        self.entropy_weights = self._take(rollout.entropy_weights)  # [n]
        self.extras = {name: self._take(column) for name, column in rollout.extras.items()}
        self._logged, self._weights = self._take(rollout.logged), weights

        # These carry gradients:
        self._is_short = isinstance(network, SparseNetwork)  # whether it can leave out the illegal actions
        self._logits, self.values, self.heads = self._run(network, self.legal if self._is_short else None)
        self.legal_logits = self._logits if self._is_short else self._logits.gather(1, self.legal)  # [n, k]
        # [n, k], the same as probabilities, and [n]
        self.log_policy, self.policy, self.entropy = listed_policy(self.legal_logits, self.counts)
        self.log_probs = self.taken(self.log_policy)  # [n]

    def taken(self, lists: Tensor) -> Tensor:
        """[n] the entries of an [n, k] tensor for the actions that were taken."""
        return lists.gather(1, self.places[:, None]).squeeze(1)

    def weighted(self, output: Tensor) -> Tensor:
        """The same [n, ...] numbers, whose gradient gets the `weights`. The network's own outputs already do."""
        weights = self._weights
        if weights is None or not output.requires_grad or output.shape[:1] != weights.shape:
            return output
        output = output.view_as(output)
        output.register_hook(lambda slopes: (slopes.movedim(0, -1) * weights).movedim(-1, 0).to(slopes.dtype))
        return output

    def log_policy_of(self, network: nn.Module) -> Tensor:
        """[n, k] the policy of another network, without gradients."""
        with torch.no_grad():
            return listed_policy(self._run(network, self.legal).logits, self.counts).log_probs

    @cached_property
    def observations(self) -> Tensor:
        """[n, inputs]"""
        return self._from_log(self._rollout.log.observations)

    @cached_property
    def is_legal(self) -> Tensor:
        """[n, k] false for the padding."""
        return self._take(self._rollout.is_legal)

    @cached_property
    def logits(self) -> Tensor:
        """[n, actions] unmasked, with gradients. For a sparse network this costs another pass."""
        return self._run(self.network, None).logits if self._is_short else self._logits

    @cached_property
    def old_log_policy(self) -> Tensor:
        """[n, k] the policy that played."""
        return self._take(self._rollout.log_policy)

    @cached_property
    def actions(self) -> Tensor:
        """[n]"""
        return self.taken(self.legal)

    @cached_property
    def masks(self) -> Tensor:
        """[n, actions] which were legal."""
        return (
            self.returns.new_zeros(len(self.legal), len(ACTIONS)).scatter_add(1, self.legal, self.is_legal.float()) > 0
        )

    @cached_property
    def memories(self) -> Tensor:
        """[n, memory_size] of a recurrent network, when it played."""
        return self._from_log(self._rollout.log.memories)

    @cached_property
    def states(self) -> Tensor:
        """[n, secrets] the privileged state, which the network never sees."""
        return self._from_log(self._rollout.log.secrets)

    @cached_property
    def secrets(self) -> Mapping[str, Tensor]:
        """[n, ...] the parts of that state, by name."""
        if not self._rollout.log.secrets.shape[1]:
            raise ValueError("to read the secrets, an algorithm must have `needs_secrets = True`")
        return _Secrets(self._columns, self._logged)

    def _take(self, column: np.ndarray) -> Tensor:
        return self._columns.tensor(column).index_select(0, self.samples)

    def _from_log(self, array: np.ndarray) -> Tensor:
        return self._columns.tensor(array).index_select(0, self._logged)

    def _run(self, network: nn.Module, legal: Tensor | None) -> Outputs:
        logits, values, heads = self._outputs(network, legal)
        return Outputs(
            self.weighted(logits), self.weighted(values), {name: self.weighted(heads[name]) for name in heads}
        )

    def _outputs(self, network: nn.Module, legal: Tensor | None) -> Outputs:
        if not self._steps:
            return run_network(network, self._columns.tensor(self._rollout.log.observations), None, legal, self._logged)
        memory, unrolled, start = self.memories, [], 0
        for count in self._steps:
            step, start = slice(start, start + count), start + count
            listed = None if legal is None else legal[step]
            unrolled.append(run_network(network, self.observations[step], memory[:count], listed))
            memory = unrolled[-1].heads.get("memory", memory)
        logits, values, heads = zip(*unrolled, strict=True)
        joined = {name: torch.cat([step[name] for step in heads]) for name in heads[0]}
        return Outputs(torch.cat(logits), torch.cat(values), joined)


class _Secrets(Mapping[str, Tensor]):
    """The whole state is three times the size of a sparse observation, so only the parts that are read are copied."""

    def __init__(self, columns: Columns, logged: Tensor) -> None:
        self._states, self._layout, self._logged = (
            columns.tensor(columns.rollout.log.secrets),
            columns.secret_layout,
            logged,
        )

    def __getitem__(self, name: str) -> Tensor:
        part = self._states[:, self._layout.slices[name]]
        return part.index_select(0, self._logged).unflatten(1, self._layout.shapes[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout.slices)

    def __len__(self) -> int:
        return len(self._layout.slices)
