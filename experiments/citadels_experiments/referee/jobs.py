"""What the referee is asked to play, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from citadels_env import GameOptions
from citadels_experiments.referee.bots import BotSpec
from citadels_experiments.referee.guard import BotError


class Seating(NamedTuple):
    """One game to play."""

    number: int
    seed: int
    bots: tuple[int, ...]  # by seat, as indices into the job's bots


@dataclass(frozen=True)
class Job:
    bots: Sequence[BotSpec]
    options: GameOptions
    games: Sequence[Seating]
    move_seconds: float
    forfeit: bool = False  # whether play goes on after a fault
    batching: bool = True
    # Calls that ended an earlier process and must not be made again: (game, seat) -> (step, fault).
    fatal: Mapping[tuple[int, int], tuple[int, BotError]] = field(default_factory=dict)

    def limit(self, bot: int) -> float | None:
        """Built-in bots have no time limit: their first move may have to compile."""
        return self.move_seconds if self.bots[bot].is_users else None


class Fault(NamedTuple):
    seat: int
    step: int  # how many actions the game had seen
    error: BotError


class Played(NamedTuple):
    number: int
    outcome: np.ndarray | None  # an OUTCOME record, or None if a fault stopped the game
    actions: list[int]
    faults: list[Fault]
