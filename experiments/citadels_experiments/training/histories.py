"""The past of a batch's games. A `BatchEnv` keeps no events, so a game is played again for a bot that reads them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from citadels_env import BatchEnv, CompiledBot, Game, GameOptions
from citadels_env.bot_api import State
from citadels_env.compiled_bots import Roster
from citadels_env.compiling import entry
from citadels_env.loop_api import SeatedBots, next_choice, seed_bots

_UNKNOWN = -(2**30)  # as a count of actions, it stays negative for the length of any game


@entry
def _seed_bots(seating: SeatedBots, seed: int) -> None:
    seed_bots(seating, seed)


@dataclass
class _Twin:
    game: Game
    seating: SeatedBots
    actions: int = 0  # how many of its row's it has played


class Histories:
    """Keeps the actions that were given to each row. The moves in between are forced, or follow from the seed."""

    def __init__(
        self, batch: BatchEnv, options: Sequence[GameOptions], bots: Sequence[Mapping[int, CompiledBot]]
    ) -> None:
        self._batch, self._options, self._bots = batch, options, bots
        self._rows = np.arange(len(options))
        self._actions = np.zeros((len(options), 64), np.int16)  # [row, n]
        self._counts = np.zeros(len(options), np.int64)
        self._twins: dict[int, _Twin] = {}
        self._roster, self._view = Roster(), State()

    def record(self, actions: np.ndarray, ended: np.ndarray) -> None:
        """Note one step of the batch. `ended` lists the rows that have begun a new game."""
        if self._counts.max() == self._actions.shape[1]:
            self._actions = np.hstack([self._actions, np.zeros_like(self._actions)])
        self._actions[self._rows, np.maximum(self._counts, 0)] = actions
        self._counts += 1
        self._counts[ended] = 0
        for row in ended.tolist() if self._twins else ():
            self._twins.pop(row, None)

    def game(self, row: int, on_the_way: Callable[[Game], object] | None = None) -> Game:
        """The row's game with its events. `on_the_way` is shown each decision since the last call."""
        if self._counts[row] < 0:
            return self._batch.game(row)
        twin = self._twins.get(row) or self._begin(row)
        game = twin.game
        while True:
            while game.actor in self._bots[row] or game.record.legal_count == 1:
                game.step(
                    next_choice(game.record, self._view, twin.seating, self._roster.bots, self._roster.parameters)
                )
            if twin.actions == self._counts[row]:
                return game
            if on_the_way:
                on_the_way(game)
            game.step(int(self._actions[row, twin.actions]))
            twin.actions += 1

    def snapshot(self) -> dict[str, np.ndarray]:
        played = np.arange(self._actions.shape[1]) < self._counts[:, None]
        return {"past_actions": self._actions[played], "past_counts": self._counts.copy()}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """A snapshot of the first release has no past, so the games that were in progress go on without events."""
        self._twins.clear()
        self._counts[:] = snapshot.get("past_counts", _UNKNOWN)
        self._actions = np.zeros((len(self._rows), max(int(self._counts.max()), 64)), np.int16)
        self._actions[np.arange(self._actions.shape[1]) < self._counts[:, None]] = snapshot.get("past_actions", 0)

    def _begin(self, row: int) -> _Twin:
        game = Game(self._batch.game(row).seed, **self._options[row].as_dict())
        seating = SeatedBots()
        _seed_bots(seating, game.seed)
        for seat, bot in self._bots[row].items():
            seating.bot[seat] = self._roster.number(bot)
        self._twins[row] = _Twin(game, seating)
        return self._twins[row]
