"""What the referee is asked to play, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from citadels_agents.seats import BotError
from citadels_agents.specs import BotSpec
from citadels_env import GameOptions

MOVE_SECONDS = 60.0
MAX_SECONDS = 10**6
_LEAST_START_SECONDS = 30.0


@dataclass(frozen=True)
class Limits:
    """How long a user's bot may take. Built-in bots have no limit: their first move may have to compile."""

    move_seconds: float = MOVE_SECONDS
    start_seconds: float | None = None  # for its imports and its constructor

    def move(self, spec: BotSpec) -> float | None:
        return self.move_seconds if spec.is_users else None

    def start(self, spec: BotSpec) -> float | None:
        return (self.start_seconds or max(self.move_seconds, _LEAST_START_SECONDS)) if spec.is_users else None


class Fixture(NamedTuple):
    """One game to play."""

    number: int
    seed: int
    bots: tuple[int, ...]  # by seat, as indices into the job's bots


@dataclass(frozen=True)
class Job:
    bots: Sequence[BotSpec]
    options: GameOptions
    games: Sequence[Fixture]
    limits: Limits
    forfeit: bool = False  # whether play goes on after a fault
    batching: bool = True
    # Calls that ended an earlier process and must not be made again: (game, seat) -> (step, fault).
    fatal: Mapping[tuple[int, int], tuple[int, BotError]] = field(default_factory=dict)

    def limit(self, bot: int) -> float | None:
        return self.limits.move(self.bots[bot])


class Fault(NamedTuple):
    seat: int
    step: int  # how many actions the game had seen
    error: BotError


class Played(NamedTuple):
    number: int
    outcome: np.ndarray | None  # an OUTCOME record, or None if a fault stopped the game
    actions: list[int]
    faults: list[Fault]
