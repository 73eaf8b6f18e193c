"""The sequences of moves that a seat can make in the rest of its turn, one for each different effect."""

from typing import Annotated, Any

import numpy as np

from citadels_agents.champion.policies import Games
from citadels_agents.champion.rollouts import MAX_STEPS
from citadels_env import View
from citadels_env.bot_api import (
    NO_ACTION,
    Decision,
    State,
    advance,
    bit,
    bits,
    copy_game,
    entry,
    is_legal,
    jit,
    missing,
    opponents,
    sample_world,
    score,
    write_view,
)
from citadels_env.compiling import Ints, Record, array_of, assign, field, mix

_MOST_PLANS = 400  # The shortest come first, and the network finishes any turn that a plan leaves open.
_MOST_OPENINGS = 62  # the legal actions that a set of bits has room for; any others open no longer plan


class TurnPlan(Record):
    """Moves to make in this turn. Between them and after them, the seat plays as its network does."""

    steps: Any = field(np.int64, MAX_STEPS)  # and then NO_ACTION
    length: int = field(np.int64)
    first: int = field(np.int64)  # the place of its first move among the legal actions
    openings: int = field(np.int64)  # bits: the same for each order of play that has this effect
    effect: int = field(np.int64)  # a hash of what the seat then sees
    is_open: bool = field(np.bool_)  # whether the seat then has more to decide in this turn
    lead: int = field(np.int64)  # the seat's then, in points, over its best rival
    may_end: bool = field(np.bool_)  # whether a city is then complete, or lacks one district


_TurnPlans = Annotated[Any, array_of(TurnPlan)]


@jit
def _is_same_turn(g: State, view: State) -> bool:
    is_same_call = g.round_number == view.round_number and g.now.called == view.now.called
    return is_same_call and g.turn.seat == view.actor and g.decision != Decision.GAME_OVER


@jit
def _have_same_choices(g: State, other: State) -> bool:
    same = g.legal_count == other.legal_count
    for index in range(g.legal_count):
        same &= g.legal[index] == other.legal[index]
    return same


@jit
def _make_move(view: State, pair: Games, action: int) -> None:
    """Goes on past a rival's answer and a choice among unforeseen cards, neither of which can be planned."""
    advance(pair[0], action)
    advance(pair[1], action)
    if pair[0].actor != view.actor or not _have_same_choices(pair[0], pair[1]):
        for side in range(2):
            while _is_same_turn(pair[side], view) and pair[side].decision != Decision.TURN:
                advance(pair[side], pair[side].legal[0])


@jit
def _describe(view: State, pair: Games, seen: Games, words: Ints, plan: TurnPlan) -> None:
    """`words` is the memory of the one record in `seen`."""
    seat, g, plan.effect, plan.is_open = view.actor, seen[0], plan.length, True
    for side in range(2):
        write_view(pair[side], seat, g)
        for word in words:
            plan.effect = mix(plan.effect ^ word) if word else plan.effect + 1
        plan.is_open = plan.is_open and _is_same_turn(g, view) and g.actor == seat
    best, plan.may_end = 0, missing(g, seat) == 0
    for rival in bits(opponents(g, seat)):
        best, plan.may_end = max(best, score(g, rival)), plan.may_end or missing(g, rival) <= 1
    plan.lead = score(g, seat) - best


@entry
def _grow(view: State, plans: _TurnPlans, games: Games, seen: Games, words: Ints) -> int:
    """Breadth first. The plan 0 is the empty one, and each plan has two `games`. Returns how many there are."""
    for side in range(2):
        sample_world(view, view.actor, games[side], side)
    plans[0].steps[:], plans[0].is_open, count = NO_ACTION, True, 1
    for number in range(len(plans)):
        parent, before = plans[number], games[2 * number :]
        if number == count:
            break
        for place in range(before[0].legal_count if parent.is_open and parent.length < MAX_STEPS else 0):
            action = before[0].legal[place]
            if count < len(plans) and (number == 0 or (parent.openings and is_legal(before[1], action))):
                plan, after, twin = plans[count], games[2 * count :], count
                assign(plan, parent)
                plan.steps[parent.length], plan.length = action, parent.length + 1
                if number == 0:
                    plan.first, plan.openings = place, bit(place) if place < _MOST_OPENINGS else 0
                copy_game(before[0], after[0])
                copy_game(before[1], after[1])
                _make_move(view, after, action)
                _describe(view, after, seen, words, plan)
                for other in range(1 + view.legal_count, count):
                    twin = other if plans[other].effect == plan.effect else twin
                plans[twin].openings |= parent.openings
                count += twin == count
    return count


def turn_plans(view: View) -> tuple[np.ndarray, np.ndarray]:
    """`TurnPlan`s for each legal action alone and then for longer sequences, and an invented game after each.

    A plan holds only moves that are legal in two invented worlds, so it does not count on a card yet to be drawn.
    """
    room = 1 + (_MOST_PLANS if view.turn_seat == view.seat else view.record.legal_count)
    plans, games = np.zeros(room, TurnPlan.dtype), np.zeros(2 * room, State.dtype)
    seen = np.zeros(1, State.dtype)
    count = _grow.unchecked(view.record, plans, games, seen, seen.view(np.int64))
    return plans[1:count], games[2 : 2 * count : 2]
