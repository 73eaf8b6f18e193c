"""A batch of games in which some seats learn and opponents of any kind play the others."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from citadels_agents.ppo import PPOAgent, Spaces
from citadels_agents.ppo.agent import sample
from citadels_env import BatchEnv, GameOptions
from citadels_env.compiled_bots import compiled_bot
from citadels_experiments.errors import users_mistake
from citadels_experiments.training.policy import Policy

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

    Compiled bots play inside the engine's step. Networks that read the batch's encoding get whole arrays. Any other
    agent is handed views, one at a time, and has its own copy for each seat of each row.
    """

    def __init__(self, seatings: Sequence[Seating], seed: int, encoding: str, **batch_options: Any) -> None:
        self._options = [GameOptions.of(seating.options) for seating in seatings]
        self.players = np.array([options.players for options in self._options])
        self.spaces = Spaces.current(encoding, **seatings[0].options)
        self.learns = np.arange(self.players.max()) < self.players[:, None]  # [row, seat]
        self._opponents: list[Any] = []  # those that do not play inside the engine
        self._chooser = np.full(self.learns.shape, _LEARNER)  # [row, seat] an index into _opponents
        self._copies: list[dict[int, Any]] = [{} for _ in seatings]  # by row and seat, for the game in progress
        tables = [{**seating.options, "bots": self._seat(row, seating)} for row, seating in enumerate(seatings)]
        self.batch = BatchEnv(
            len(tables), seed=seed, encoding=encoding, skip_forced=True, tables=tables, **batch_options
        )
        self.out = self.batch.reset()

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
        self.out = self.batch.step(everyone)
        for row in np.flatnonzero(self.out.terminated):
            self._copies[row].clear()

    def ask(self, agent: Any, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The actions that `agent` takes for the deciding seats of `rows`."""
        masks = self.out.action_mask[rows]
        if isinstance(agent, Policy):
            return agent.decide(self.out.observation[rows], masks, rng).actions
        if isinstance(agent, PPOAgent) and agent.spaces == self.spaces:
            return sample(agent.probabilities(self.out.observation[rows], masks), rng.random(len(rows)))
        with users_mistake(f"{type(agent).__name__} could not play"):
            return np.array([self._ask_by_view(agent, row, rng) for row in rows.tolist()])

    def _ask_by_view(self, agent: Any, row: int, rng: np.random.Generator) -> int:
        seat = int(self.out.actor[row])
        if not compiled_bot(agent) and not isinstance(agent, PPOAgent):  # those two kinds remember nothing
            if seat not in self._copies[row]:
                self._copies[row][seat] = copy.deepcopy(agent)
                if hasattr(agent, "reset"):
                    self._copies[row][seat].reset(seat, self._options[row])
            agent = self._copies[row][seat]
        game = self.batch.game(row)
        action = agent.act(game.view(seat), rng)
        game.step(action)  # on a copy, to check the action and to turn a name into a number
        return int(game.history[-1])

    def _seat(self, row: int, seating: Seating) -> dict[int, Any]:
        """Note who plays each seat of the row, and return the bots that the engine plays."""
        bots = {}
        for seat, opponent in seating.opponents.items():
            if seat not in range(self.players[row]):
                raise ValueError(f"row {row} has seats 0 to {self.players[row] - 1}, so nobody can sit in {seat!r}")
            self.learns[row, seat] = False
            if compiled_bot(opponent):
                bots[seat] = opponent
                continue
            if opponent not in self._opponents:
                self._opponents.append(opponent)
            self._chooser[row, seat] = self._opponents.index(opponent)
        if not self.learns[row].any():
            raise ValueError(f"row {row} has an opponent in every seat; leave one for the learner")
        return bots

    def _choosers(self) -> np.ndarray:
        return self._chooser[np.arange(len(self.players)), self.out.actor]
