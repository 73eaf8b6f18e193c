"""A batch of games in which some seats learn and opponents of any kind play the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from citadels_agents.networks.spaces import Spaces
from citadels_agents.ppo import PPOAgent, sample
from citadels_agents.seats import Seat, loop_bot
from citadels_env import BatchEnv, GameOptions
from citadels_experiments.errors import users_mistake
from citadels_experiments.training.histories import Histories
from citadels_experiments.training.policy import Decisions, Policy
from citadels_experiments.training.view_seats import ViewSeats
from citadels_experiments.training.watchdog import has_time_limit, watched

_LEARNER = -1


@dataclass(frozen=True)
class Seating:
    """One row of the batch. An opponent is an agent or a frozen `Policy`; seats without one are the learner's."""

    options: Mapping[str, Any] = field(default_factory=dict)
    opponents: Mapping[int, Any] = field(default_factory=dict)

    @classmethod
    def against(cls, opponent: Any, tables: Sequence[Mapping[str, Any]], rows: int) -> list["Seating"]:
        """Rows with one learning seat each, which go round the tables and, at each table, round the seats."""
        sizes = [GameOptions.of(options).players for options in tables]
        seatings = []
        for row in range(rows):
            lap, table = divmod(row, len(tables))
            others = [seat for seat in range(sizes[table]) if seat != lap % sizes[table]]
            seatings.append(cls(tables[table], dict.fromkeys(others, opponent)))
        return seatings


class SeatedGames:
    """A `BatchEnv` that skips forced moves, and chooses for every seat but the learner's.

    Compiled bots play inside the engine's step, unless they have a `reset`. Networks that read the batch's encoding get
    whole arrays. Any other agent has a copy in a `Seat` for each seat of each row, and sees its events. A bot's fault
    is a UserError.
    """

    def __init__(self, seatings: Sequence[Seating], seed: int, encoding: str, **batch_options: Any) -> None:
        self._options = [GameOptions.of(seating.options) for seating in seatings]
        self.players = np.array([options.players for options in self._options])
        self.spaces = Spaces.current(encoding, **seatings[0].options)
        self.learns = np.arange(self.players.max()) < self.players[:, None]  # [row, seat]
        self._opponents: list[Any] = []  # those that do not play inside the engine
        self._chooser = np.full(self.learns.shape, _LEARNER)  # [row, seat] an index into _opponents
        bots = [self._seat(row, seating) for row, seating in enumerate(seatings)]
        tables = [{**seating.options, "bots": seated} for seating, seated in zip(seatings, bots, strict=True)]
        self.batch = BatchEnv(
            len(tables), seed=seed, encoding=encoding, skip_forced=True, tables=tables, **batch_options
        )
        self._histories = Histories(self.batch, self._options, bots)
        self._seats = ViewSeats(self._histories)
        self._memories = np.zeros((*self.learns.shape, 0), np.float32)  # [row, seat] of recurrent policies
        everyone = {id(bot): bot for seating in seatings for bot in seating.opponents.values()}
        self._watched = [bot for bot in everyone.values() if has_time_limit(bot)]
        if self._watched:  # loading the batch's code is not the bots' time
            BatchEnv(1, encoding=encoding, **seatings[0].options).reset()
        with users_mistake():
            self.out = watched(self._watched, self._games, self.batch.reset)

    def learner_rows(self) -> np.ndarray:
        """The rows in which the learner is to decide."""
        return np.flatnonzero(self._choosers() == _LEARNER)

    def step(self, rows: np.ndarray, actions: np.ndarray, rng: np.random.Generator) -> None:
        """Play the learner's actions in `rows`, and the opponents' in all the others."""
        everyone = np.zeros(len(self.players), dtype=np.int64)
        everyone[rows] = actions
        choosers = self._choosers()
        for index, opponent in enumerate(self._opponents):
            theirs = np.flatnonzero(choosers == index)
            if len(theirs):
                everyone[theirs] = self.ask(opponent, theirs, rng)
        with users_mistake():
            self.out = watched(self._watched, self._games, lambda: self.batch.step(everyone))
        ended = np.flatnonzero(self.out.terminated)
        self._histories.record(everyone, ended)
        self._seats.leave(ended)
        self._memories[ended] = 0

    def memory(self, policy: Policy, rows: np.ndarray) -> np.ndarray:
        """[n, memory_size] a copy of what the policy remembers in the deciding seats of `rows`."""
        if (lacking := policy.memory_size - self._memories.shape[2]) > 0:
            self._memories = np.pad(self._memories, [(0, 0), (0, 0), (0, lacking)])
        return self._memories[rows, self.out.actor[rows], : policy.memory_size]

    def decide(
        self, policy: Policy, rows: np.ndarray, rng: np.random.Generator, actions: np.ndarray | None = None
    ) -> Decisions:
        """As `Policy.decide`, for the deciding seats of `rows`, whose memories move on."""
        seen = self.out.observation[rows], self.out.action_mask[rows]
        if not policy.memory_size:
            return policy.decide(*seen, rng, actions)
        memory = self.memory(policy, rows)
        decisions = policy.decide(*seen, rng, actions, memory)
        self._memories[rows, self.out.actor[rows], : policy.memory_size] = memory
        return decisions

    def ask(self, agent: Any, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The actions that `agent` takes for the deciding seats of `rows`."""
        if isinstance(agent, Policy):
            return self.decide(agent, rows, rng).actions
        masks = self.out.action_mask[rows]
        if _is_plain_network(agent) and agent.spaces == self.spaces:
            return sample(agent.probabilities(self.out.observation[rows], masks), rng.random(len(rows)))
        with users_mistake():
            if _is_plain_network(agent):
                views = [self.batch.game(row).view(self.out.actor[row]) for row in rows.tolist()]
                return sample(agent.probabilities(*agent.fitted.read(views)), rng.random(len(rows)))
            if not _remembers_nothing(agent):
                return np.array(self._seats.ask(agent, rows.tolist()))
            games = map(self.batch.game, rows.tolist())
            seats = self.out.actor[rows].tolist()
            return np.array([Seat(agent, s, g.options).act(g, rng) for s, g in zip(seats, games, strict=True)])

    def snapshot(self) -> dict[str, np.ndarray]:
        """The games in progress and their past, as plain arrays."""
        memories = {"memories": self._memories.copy()} if self._memories.size else {}
        return self.batch.snapshot() | self._histories.snapshot() | memories

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """Opponents are asked again what they were asked before in these games, which brings back their memory."""
        self.out = self.batch.restore(snapshot)
        self._histories.restore(snapshot)
        self._memories = snapshot.get("memories", self._memories[:, :, :0]).copy()
        self._seats.leave(np.arange(len(self.players)))
        remembering = {index: bot for index, bot in enumerate(self._opponents) if not _remembers_nothing(bot)}
        for row, choosers in enumerate(self._chooser.tolist()):
            if agents := {seat: remembering[index] for seat, index in enumerate(choosers) if index in remembering}:
                with users_mistake():
                    self._seats.remind(row, agents)

    def _seat(self, row: int, seating: Seating) -> dict[int, Any]:
        """Note who plays each seat of the row, and return the bots that the engine plays."""
        bots = {}
        for seat, opponent in seating.opponents.items():
            if seat not in range(self.players[row]):
                raise ValueError(f"row {row} has seats 0 to {self.players[row] - 1}, so nobody can sit in {seat!r}")
            self.learns[row, seat] = False
            if compiled := loop_bot(opponent):
                bots[seat] = compiled
                continue
            if opponent not in self._opponents:
                self._opponents.append(opponent)
            self._chooser[row, seat] = self._opponents.index(opponent)
        if not self.learns[row].any():
            raise ValueError(f"row {row} has an opponent in every seat; leave one for the learner")
        return bots

    def _games(self) -> np.ndarray:
        return self.batch.snapshot()["games"]

    def _choosers(self) -> np.ndarray:
        return self._chooser[np.arange(len(self.players)), self.out.actor]


def _is_plain_network(agent: Any) -> bool:
    """False for a subclass with an `act` or a `reset` of its own, which a pass over whole arrays would skip."""
    return isinstance(agent, PPOAgent) and type(agent).act is PPOAgent.act and not hasattr(agent, "reset")


def _remembers_nothing(agent: Any) -> bool:
    return isinstance(agent, Policy) or _is_plain_network(agent) or loop_bot(agent) is not None
