"""What a finished game yields: rewards, and a record for statistics."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Code, Record, array_of, clear, entry, field, jit
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import FIRST_RANK, LAST_RANK, RANKS
from citadels_env.engine.play import is_over
from citadels_env.engine.rules import scoring
from citadels_env.engine.rules.scoring import PARTS
from citadels_env.engine.state import State


class Reward(Code):
    WIN = 0
    RANK = 1
    SCORE = 2


@jit
def was_cut_short(g: State) -> bool:
    return is_over(g) and not (g.completed or g.numbers.fixed_length)


@entry
def payoff(g: State, seat: int, reward: int) -> float:
    if reward == Reward.WIN:
        return 1.0 if seat == g.winner else -1.0 / (g.players - 1)
    if reward == Reward.RANK:
        return 1.0 - 2.0 * g.place[seat] / (g.players - 1)
    return float(g.score[seat])


class Outcome(Record):
    """Arrays go by absolute seat, and are zero beyond the table."""

    players: int = field(np.int8)
    rounds: int = field(np.int16)
    steps: int = field(np.int32)
    forced_steps: int = field(np.int32)
    truncated: bool = field(np.bool_)
    winner: int = field(np.int8)
    first_crown: int = field(np.int8)
    cast: list[int] = field(np.int8, LAST_RANK)  # [rank - 1]
    uniques: int = field(np.int64)
    score: list[int] = field(np.int32, MAX_SEATS)
    points: Any = field(np.int32, MAX_SEATS, PARTS)
    place: list[int] = field(np.int8, MAX_SEATS)
    picks: Any = field(np.int16, MAX_SEATS, LAST_RANK)  # [seat, rank - 1]
    builds: list[int] = field(np.int16, MAX_SEATS)
    built: list[int] = field(np.int64, MAX_SEATS)
    city: list[int] = field(np.int64, MAX_SEATS)


Outcomes = Annotated[Any, array_of(Outcome)]


@entry
def write_outcome(g: State, out: Outcome) -> None:
    clear(out)
    out.players, out.rounds, out.winner, out.first_crown = g.players, g.round_number, g.winner, g.first_crown
    out.steps, out.forced_steps = g.tally.steps, g.tally.forced_steps
    out.truncated, out.uniques = was_cut_short(g), g.uniques
    for rank in range(FIRST_RANK, RANKS):
        out.cast[rank - 1] = g.cast[rank]
        for seat in range(g.players):
            out.picks[seat, rank - 1] = g.tally.picks[seat, rank]
    for seat in range(g.players):
        out.score[seat], out.place[seat], out.city[seat] = g.score[seat], g.place[seat], g.city[seat].kinds
        out.builds[seat], out.built[seat] = g.tally.builds[seat], g.tally.built[seat]
        haunted = scoring.haunted_type(g, seat)
        for part in range(PARTS):
            out.points[seat, part] = scoring.part_points(g, seat, part, haunted)
