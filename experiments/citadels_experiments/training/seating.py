"""Who sits where: the tables at which a learner plays, and its opponents there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from citadels_agents.seats import loop_bot
from citadels_env import GameOptions
from citadels_env.bot_api import MAX_SEATS
from citadels_env.compiled_bots import Roster
from citadels_env.loop_api import NO_BOT
from citadels_experiments.training.loops import SeatingRow
from citadels_experiments.training.policy import Policy

LEARNER = -1


@dataclass(frozen=True)
class Seating:
    """A table and its opponents, each an agent or a frozen `Policy`. Seats without one are the learner's."""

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


class SeatingPlan:
    """A list of seatings as arrays. A seating's place in the list is its row."""

    def __init__(self, seatings: Sequence[Seating]) -> None:
        tables = {id(seating.options): seating.options for seating in seatings}
        read = {key: GameOptions.of(options) for key, options in tables.items()}
        self.tables = list(read.values())
        self.options = [read[id(seating.options)] for seating in seatings]  # [row]
        self.players = np.array([options.players for options in self.options])
        self.learns = np.arange(MAX_SEATS) < self.players[:, None]  # [row, seat]

        everyone = {id(bot): bot for seating in seatings for bot in seating.opponents.values()}.values()
        self.compiled = [bot for bot in everyone if _is_compiled(bot)]
        """The opponents that play inside the loops."""
        self.asked = [bot for bot in everyone if not _is_compiled(bot)]
        """Those that Python must ask."""
        self.choosers = np.full(self.learns.shape, LEARNER)  # [row, seat] an index into `asked`
        self.rows = np.zeros(len(seatings), SeatingRow.dtype)
        self.rows["bot"] = NO_BOT

        places = {id(bot): (self.rows["bot"], index) for index, bot in enumerate(self.compiled)}
        places |= {id(bot): (self.choosers, index) for index, bot in enumerate(self.asked)}
        for row, seating in enumerate(seatings):
            self.rows["setup"][row] = self.options[row].setup.scalar
            for seat, opponent in seating.opponents.items():
                if seat not in range(self.players[row]):
                    raise ValueError(f"row {row} has seats 0 to {self.players[row] - 1}, so nobody can sit in {seat!r}")
                numbers, number = places[id(opponent)]
                numbers[row, seat], self.learns[row, seat] = number, False
            if not self.learns[row].any():
                raise ValueError(f"row {row} has an opponent in every seat; leave one for the learner")

    def roster(self) -> Roster:
        """The compiled opponents. A `Policy` plays with the weights that it has now."""
        return Roster([bot.as_bot() if isinstance(bot, Policy) else bot.compiled for bot in self.compiled])


def _is_compiled(opponent: Any) -> bool:
    return opponent.is_compiled if isinstance(opponent, Policy) else loop_bot(opponent) is not None
