"""The rollout collector: turns interleaved play into samples that follow each seat's own trajectory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from citadels_experiments.training.advantages import GAME_OVER, WAITING, advantages
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.seating import SeatedGames, Seating
from citadels_experiments.training.snapshots import nested, section

_NO_DECISION = -1
RESULT = np.dtype([("row", np.int64), ("seat", np.int64), ("won", bool), ("score", np.float32), ("truncated", bool)])


@dataclass(frozen=True)
class Rollout:
    """The learner's decisions whose result is known, in the order of play."""

    observations: np.ndarray  # [n, inputs]
    states: np.ndarray  # [n, secrets] what the seat could not see; no columns unless privileged
    masks: np.ndarray  # [n, actions]
    actions: np.ndarray  # [n]
    log_probs: np.ndarray  # [n] under the policy that chose the action
    values: np.ndarray  # [n]
    rows: np.ndarray  # [n]
    seats: np.ndarray  # [n]
    rewards: np.ndarray  # [n] the seat's payoff at its last decision of a game, and 0 elsewhere
    last: np.ndarray  # [n] whether this was the seat's last decision of its game
    advantages: np.ndarray  # [n]
    returns: np.ndarray  # [n] targets for the value
    results: np.ndarray  # one RESULT for each learning seat of each game that ended
    memories: np.ndarray | None = None  # [n, memory_size] of a recurrent network, before the decision

    def __len__(self) -> int:
        return len(self.actions)


class Collector:
    """Plays one endless run of games per seating, and hands out each of the learner's decisions exactly once.

    A decision's result is known when its seat decides again or its game ends, however many other seats act in between.
    Until then the collector holds it back, across calls if need be, so no final reward is lost.
    """

    def __init__(
        self,
        seatings: Sequence[Seating],
        *,
        seed: int = 0,
        encoding: str = "universal",
        reward: str = "win",
        discount: float = 1.0,
        gae_lambda: float = 0.8,
        privileged: bool = False,
        threads: int = 1,
    ) -> None:
        self.games = SeatedGames(seatings, seed, encoding, reward=reward, privileged=privileged, threads=threads)
        self.spaces = self.games.spaces
        self.state_size = self.games.out.state.shape[1] if privileged else 0
        self._discount, self._gae_lambda = float(discount), float(gae_lambda)
        self._waiting = np.full(self.games.learns.shape, _NO_DECISION)  # [row, seat] the seat's latest decision
        self._count = 0
        self._log: dict[str, np.ndarray] = {
            "observations": self.spaces.blank(0),
            "states": np.zeros((0, self.state_size), np.float32),
            "masks": np.zeros((0, len(self.spaces.actions)), bool),
            **{name: np.zeros(0, np.int64) for name in ("actions", "rows", "seats", "successors")},
            **{name: np.zeros(0, np.float32) for name in ("log_probs", "values", "rewards")},
        }

    def collect(
        self,
        policy: Policy,
        samples: int,
        rng: np.random.Generator,
        *,
        score_bonus: float = 0.0,
        critic: nn.Module | None = None,
        teacher: Any = None,
    ) -> Rollout:
        """Play until at least `samples` decisions have a result.

        `score_bonus` is added to a payoff for each point by which the seat beat the mean of the others. `critic` maps
        an observation joined with its state to a value, in place of the policy's own. `teacher` is an agent that
        chooses the learner's actions.
        """
        self._log_memories(policy.memory_size)
        self._make_room(samples + self._waiting.size + len(self._waiting))
        results = [np.zeros(0, RESULT)]
        while self._count - np.count_nonzero(self._waiting != _NO_DECISION) < samples:
            rows = self.games.learner_rows()
            actions = self._decide(policy, rows, rng, teacher) if len(rows) else rows
            self.games.step(rows, actions, rng)
            if self.games.out.terminated.any():
                results.append(self._pay(np.flatnonzero(self.games.out.terminated), score_bonus))

        log = {name: column[: self._count] for name, column in self._log.items()}
        if critic is not None:
            with torch.inference_mode():
                inputs = policy.tensor(np.hstack([log["observations"], log["states"]]))
                log["values"][:] = critic(inputs).squeeze(1).cpu().numpy()
        successors = log.pop("successors")
        log["advantages"] = advantages(log["rewards"], log["values"], successors, self._discount, self._gae_lambda)
        log["returns"] = log["advantages"] + log["values"]
        log["last"] = successors == GAME_OVER
        known = np.flatnonzero(successors != WAITING)
        columns = {name: column.take(known, axis=0) for name, column in log.items()}
        self._start_with({name: column[np.flatnonzero(successors == WAITING)] for name, column in self._log.items()})
        return Rollout(**columns, results=np.concatenate(results))

    def snapshot(self) -> dict[str, np.ndarray]:
        """The games in progress and the decisions held back, as plain arrays."""
        held = {name: column[: self._count].copy() for name, column in self._log.items()}
        return nested({"games": self.games.snapshot(), "held": held})

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        self.games.restore(section(snapshot, "games"))
        held = section(snapshot, "held")
        self._log_memories(held["memories"].shape[1] if "memories" in held else 0)
        self._start_with(held)

    def _decide(self, policy: Policy, rows: np.ndarray, rng: np.random.Generator, teacher: Any) -> np.ndarray:
        """Choose and log the learner's actions, and link each to the previous decision of its seat."""
        out, log = self.games.out, self._log
        new = slice(self._count, self._count + len(rows))
        log["observations"][new] = out.observation[rows]
        log["masks"][new] = out.action_mask[rows]
        if self.state_size:
            log["states"][new] = out.state[rows]
        taught = None if teacher is None else self.games.ask(teacher, rows, rng)
        if policy.memory_size:
            log["memories"][new] = self.games.memory(policy, rows)
            decisions = self.games.decide(policy, rows, rng, taught)
        else:
            decisions = policy.decide(log["observations"][new], log["masks"][new], rng, taught)
        log["actions"][new], log["log_probs"][new], log["values"][new] = decisions
        seats = out.actor[rows]
        log["rows"][new], log["seats"][new], log["rewards"][new], log["successors"][new] = rows, seats, 0, WAITING

        indices, previous = np.arange(new.start, new.stop), self._waiting[rows, seats]
        linked = previous != _NO_DECISION
        log["successors"][previous[linked]] = indices[linked]
        self._waiting[rows, seats] = indices
        self._count = new.stop
        return decisions.actions

    def _pay(self, ended: np.ndarray, score_bonus: float) -> np.ndarray:
        """Give every learning seat of the ended games its payoff, at its own last decision."""
        out = self.games.out
        games, seats = np.nonzero(self._waiting[ended] != _NO_DECISION)
        rows = ended[games]
        players = self.games.players[rows]
        seated = np.arange(out.scores.shape[1]) < players[:, None]
        scores = out.scores[rows, seats].astype(np.float32)
        lead = scores - (out.scores[rows].sum(axis=1, where=seated) - scores) / (players - 1)
        decisions = self._waiting[rows, seats]
        self._log["rewards"][decisions] = out.rewards[rows, seats] + score_bonus * lead
        self._log["successors"][decisions] = GAME_OVER
        self._waiting[ended] = _NO_DECISION

        results = np.zeros(len(rows), RESULT)
        results["row"], results["seat"], results["score"], results["truncated"] = (
            rows,
            seats,
            scores,
            out.truncated[rows],
        )
        results["won"] = np.where(seated, out.rewards[rows], -np.inf).argmax(axis=1) == seats
        return results

    def _start_with(self, held: Mapping[str, np.ndarray]) -> None:
        """Empty the log, but for these decisions that still wait for their result."""
        count = len(held["rows"])
        self._make_room(count)
        for name, column in self._log.items():
            column[:count] = held[name]
        self._count = count
        self._waiting[:] = _NO_DECISION
        self._waiting[held["rows"], held["seats"]] = np.arange(count)

    def _log_memories(self, size: int) -> None:
        if size and "memories" not in self._log:
            self._log["memories"] = np.zeros((len(self._log["rows"]), size), np.float32)

    def _make_room(self, capacity: int) -> None:
        for name, column in self._log.items():
            if len(column) < capacity:
                self._log[name] = np.zeros((capacity, *column.shape[1:]), column.dtype)
                self._log[name][: self._count] = column[: self._count]
