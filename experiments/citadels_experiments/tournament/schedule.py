"""Who sits where, on which deal. All of it follows from the config's seed, whatever the workers do."""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_env import GameOptions
from citadels_env.compiling.bits import MIX_ROUNDS, MIX_STEP

Ints = NDArray[np.int64]

_MAX_CYCLE = 5000  # with more line-ups than this, a round robin draws them at random


@dataclass(frozen=True)
class Matchup:
    """One table or round robin under one set of game options.

    It is played in blocks: each deal is played `rotations` times, with the line-up moved on by one seat each time.
    """

    index: int
    label: str
    swept: dict[str, Any]  # the game options that the sweep set
    options: GameOptions
    bots: tuple[str, ...]
    table: tuple[int, ...] | None  # by seat, indices into `bots`; None for a round robin
    seed: int
    wanted_games: int
    first_game: int = 0  # games are numbered through the whole tournament
    setting: int = 0  # which point of the sweep of game options
    deal_set: int = 0  # matchups with the same number meet the same deals, and so the same random streams
    duel: bool = False  # whether a sequential test may end it early

    @property
    def players(self) -> int:
        return self.options.players

    @property
    def rotations(self) -> int:
        """How many different seatings a line-up has. A B A B has two, and a third game would repeat the first."""
        table = self.table
        return next(n for n in range(1, len(table) + 1) if table[n:] + table[:n] == table) if table else self.players

    @property
    def deals(self) -> int:
        return -(-self.wanted_games // self.rotations)

    @property
    def games(self) -> int:
        return self.deals * self.rotations

    @property
    def cycle(self) -> int:
        """After how many deals the line-ups come round again; 1 if there is only one, or they are drawn at random."""
        count = 1 if self.table else math.comb(len(self.bots), self.players % len(self.bots))
        return count if count <= _MAX_CYCLE else 1

    def seeds(self, deals: Ints) -> Ints:
        """Each deal's seed. They have 53 bits, so that they survive JSON and floating point."""
        base = np.random.SeedSequence([self.seed, self.deal_set]).generate_state(1, np.uint64)
        return (_mix(base, deals) >> np.uint64(11)).astype(np.int64)

    def seatings(self, deals: Ints) -> Ints:
        """[game, seat] indices into `bots`, for all the games of these deals."""
        lineups = np.tile(self.table, (len(deals), 1)) if self.table else self._round_robin(deals)
        shifts = (np.arange(self.players) - np.arange(self.rotations)[:, None]) % self.players
        return lineups[:, shifts].reshape(-1, self.players)

    def seats_everyone(self) -> bool:
        return len(np.unique(self.seatings(np.arange(min(self.deals, 2000))))) == len(self.bots)

    def _round_robin(self, deals: Ints) -> Ints:
        """Every bot gets as many seats as all can have, each subset in turn gets the rest, and the order is random."""
        bots = len(self.bots)
        each, rest = divmod(self.players, bots)
        draws = _mix(self.seeds(deals).astype(np.uint64)[:, None], np.arange(self.players + bots))
        if self.cycle > 1:
            chosen = _subsets(bots, rest, self.seed, self.deal_set)[deals % self.cycle]
        else:
            chosen = draws[:, self.players :].argsort(axis=1)[:, :rest]
        lineups = np.hstack([np.tile(np.arange(bots), (len(deals), each)), chosen])
        lineups = np.take_along_axis(lineups, draws[:, : self.players].argsort(axis=1), axis=1)
        # An order like A B A B would repeat its games when rotated; exchanging two seats makes them all different.
        shifted = [(np.roll(lineups, shift, axis=1) == lineups).all(axis=1) for shift in range(1, self.players)]
        rows = np.flatnonzero(np.any(shifted, axis=0))
        other = (lineups[rows] != lineups[rows, :1]).argmax(axis=1)
        lineups[rows, 0], lineups[rows, other] = lineups[rows, other], lineups[rows, 0]
        return lineups


@functools.lru_cache(maxsize=8)
def _subsets(bots: int, size: int, seed: int, deal_set: int) -> Ints:
    """[subset, member], shuffled so that an unfinished cycle favours no bot."""
    subsets = np.array(list(itertools.combinations(range(bots), size)))
    base = np.random.SeedSequence([seed, deal_set, 1]).generate_state(1, np.uint64)
    return subsets[_mix(base, np.arange(len(subsets))).argsort()]


def _mix(base: np.ndarray, counter: Ints) -> NDArray[np.uint64]:
    """SplitMix64. Unlike a NumPy generator it jumps to any position at once, and is the same in every release."""
    value = base + (counter.astype(np.uint64) + np.uint64(1)) * np.uint64(MIX_STEP)
    for shift, factor in MIX_ROUNDS:
        value = (value ^ value >> np.uint64(shift)) * np.uint64(factor)
    return value
