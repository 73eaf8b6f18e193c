"""A rollout: the learner's decisions in some whole games."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from torch import nn

from citadels_experiments.training.log import Log, filled, masks_of
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.trajectories import GAME_OVER, successors_of, sums_ahead

_CHUNK = 4096  # samples in one pass of a network


class Rollout:
    """The games come one after another, each in the order of play, so different seats' decisions are mixed.

    `k` is the most legal actions that any decision has. The large arrays are made when they are first read.
    """

    returns: np.ndarray  # [n] targets for the value
    advantages: np.ndarray  # [n]
    entropy_weights: np.ndarray  # [n] once an algorithm has set them

    def __init__(
        self,
        log: Log,
        logged: np.ndarray,
        rows: np.ndarray,
        players: np.ndarray,
        payoffs: np.ndarray,
        results: np.ndarray,
    ) -> None:
        """`logged` [n] says where the samples are in the `log`. `rows`, `players` and `payoffs` go by game."""
        self.log, self.logged = log, logged
        self._samples = samples = log.samples.take(logged)
        taken = samples["start"] + samples["place"]
        self.games = samples["game"].astype(np.int64)  # [n] numbered from 0
        self.seats = samples["seat"].astype(np.int64)  # [n]
        self.rows = rows[self.games]  # [n] the index of the game's seating
        self.players = players[self.games]  # [n]
        self.actions = log.legal[taken].astype(np.int64)  # [n]
        self.places = samples["place"].astype(np.int64)  # [n] of the actions, in `legal`
        self.counts = samples["count"].copy()  # [n] of legal actions
        self.log_probs = log.log_probs[taken]  # [n] of the actions, under the policy that played
        self.values = samples["value"].copy()  # [n]
        self.successors = successors_of(self.games, self.seats)  # [n] the index of the seat's next decision, or -1
        self.last = self.successors == GAME_OVER  # [n] whether this was the seat's last decision of its game
        self.rewards = np.zeros(len(samples), np.float32)  # [n] the seat's payoff at its last decision
        self.rewards[self.last] = payoffs[self.games[self.last], self.seats[self.last]]
        self.results = results  # one RESULT for each learning seat of each game
        self.extras: dict[str, np.ndarray] = {}  # [n, ...] an algorithm's own columns, which reach its minibatches

    def __len__(self) -> int:
        return len(self.actions)

    @cached_property
    def observations(self) -> np.ndarray:
        """[n, inputs]"""
        return self.log.observations.take(self.logged, axis=0)

    @cached_property
    def states(self) -> np.ndarray:
        """[n, secrets] what the seat could not see. It has no columns unless the collector is `privileged`."""
        return self.log.secrets.take(self.logged, axis=0)

    @cached_property
    def memories(self) -> np.ndarray | None:
        """[n, memory_size] of a recurrent network, before the decision."""
        return self.log.memories.take(self.logged, axis=0) if self.log.memories.shape[1] else None

    @cached_property
    def legal(self) -> np.ndarray:
        """[n, k] the legal actions in ascending order, and then zeros."""
        return self.log.legal_lists(self._samples)

    @cached_property
    def is_legal(self) -> np.ndarray:
        """[n, k] false for the padding."""
        return filled(self.counts)

    @cached_property
    def log_policy(self) -> np.ndarray:
        """[n, k] the whole distribution that each action was drawn from."""
        return self.log.log_policy(self._samples)

    @cached_property
    def masks(self) -> np.ndarray:
        """[n, actions]"""
        return masks_of(self.legal, self.is_legal)

    def following(self, values: np.ndarray) -> np.ndarray:
        """[n] the value at the seat's next decision, or 0 after its last."""
        return np.where(self.last, 0, values[self.successors])

    def sums_ahead(self, terms: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
        """[n] each term, plus its factor times the sum at the seat's next decision. GAE and V-trace are such sums."""
        return sums_ahead(terms, factors, self.successors)

    def lambda_returns(self, discount: float, gae_lambda: float) -> np.ndarray:
        """[n] the values plus the generalised advantage estimates (Schulman et al., arXiv:1506.02438)."""
        surprises = self.rewards + discount * self.following(self.values) - self.values
        return self.values + self.sums_ahead(surprises, discount * gae_lambda)

    def rated_by(self, network: nn.Module) -> tuple[np.ndarray, np.ndarray]:
        """[n, k] another network's log-policy, and [n] its values. A recurrent one is lent the stored `memories`."""
        policy, log = Policy(network), self.log
        parts = [
            policy.rate(log.observations.take(logged, axis=0), self.legal[at], self.is_legal[at], log.memories[logged])
            for at, logged in self.chunks()
        ]
        log_policy, values = map(np.concatenate, zip(*parts, strict=True))
        return log_policy, values

    def chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Stretches that are short enough for one pass of a network, each with its places in the log."""
        for start in range(0, len(self), _CHUNK):
            yield slice(start, start + _CHUNK), self.logged[start : start + _CHUNK]
