"""The seats of a batch whose bots are handed views, as they are in a tournament."""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from citadels_agents.base import acts_in_batches
from citadels_agents.seats import Seat, seat_rng
from citadels_env import Action, Game
from citadels_experiments.training.histories import Histories


class ViewSeats:
    """A bot's randomness depends on the game and the step alone, so a checkpoint needs none of its generators."""

    def __init__(self, histories: Histories) -> None:
        self._histories = histories
        self._seats: dict[int, dict[tuple[int, int], Seat]] = {}  # by row, then by agent and seat
        self._batched: dict[tuple[int, int], tuple[Any, Any]] = {}  # by agent and seat: the agent and its copy

    def ask(self, agent: Any, rows: Sequence[int]) -> list[Action]:
        """The agent's moves for the deciding seats of these rows."""
        return self._ask(agent, rows, [self._histories.game(row) for row in rows])

    def remind(self, row: int, agents: Mapping[int, Any]) -> None:
        """Take these agents, by seat, through their decisions so far in the row's game."""

        def ask_again(game: Game) -> None:
            if game.actor is not None and game.actor in agents:
                self._ask(agents[game.actor], [row], [game])

        self._histories.game(row, ask_again)

    def leave(self, rows: np.ndarray) -> None:
        """These rows' games are over."""
        for row in rows.tolist() if self._seats else ():
            self._seats.pop(row, None)

    def _ask(self, agent: Any, rows: Sequence[int], games: Sequence[Game]) -> list[Action]:
        seats = [self._seat(agent, row, game) for row, game in zip(rows, games, strict=True)]
        views = [game.view(seat.number) for seat, game in zip(seats, games, strict=True)]
        rngs = [seat_rng(g.seed, s.number, f"step {g.record.tally.steps}") for s, g in zip(seats, games, strict=True)]
        if seats[0].batched:
            by_seat = defaultdict(list)
            actions: dict[int, Action] = {}
            for index, seat in enumerate(seats):
                by_seat[seat.number].append(index)
            for group in by_seat.values():
                answers = seats[group[0]].answer_all([views[i] for i in group], [rngs[i] for i in group])
                actions.update(zip(group, answers, strict=True))
            return [actions[index] for index in range(len(seats))]
        if hasattr(agent, "act_together"):  # in another process, where each copy sits in a Seat too
            return list(agent.act_together([seat.bot for seat in seats], views, rngs))
        return [seat.answer(view, rng) for seat, view, rng in zip(seats, views, rngs, strict=True)]

    def _seat(self, agent: Any, row: int, game: Game) -> Seat:
        number, seats = int(game.record.actor), self._seats.setdefault(row, {})
        if (id(agent), number) not in seats:
            seats[id(agent), number] = Seat(self._copy(agent, number), number, game.options)
        return seats[id(agent), number]

    def _copy(self, agent: Any, seat: int) -> Any:
        """A new one for each game, unless it serves many games at once."""
        if not acts_in_batches(agent):
            return copy.deepcopy(agent)
        if (id(agent), seat) not in self._batched:
            self._batched[id(agent), seat] = agent, copy.deepcopy(agent)
        return self._batched[id(agent), seat][1]
