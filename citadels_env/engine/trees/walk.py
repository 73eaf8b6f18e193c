"""A depth-first walk over every history of a two-player game, which lists its decisions and its ends.

A sequence is an information set together with one of its actions. Here both go by hashes, and Python numbers them.
"""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Record, array_of, assign, entry, field, jit, mix
from citadels_env.engine.play import is_over
from citadels_env.engine.state import GAME_BYTES, State, States
from citadels_env.engine.trees.outcomes import Dice, Drafts, first_outcome, next_outcome, probability
from citadels_env.engine.trees.recall import Events, after_event, at_decision

SEATS = 2
MAX_MOVES = 64  # in one game


class History(Record):
    """A history, from before the deal."""

    length: int = field(np.int8)
    choice: list[int] = field(np.int8, MAX_MOVES)  # a place among the legal actions
    outcome: list[int] = field(np.int16, MAX_MOVES)  # what chance made of it


class Level(Record):
    """What the walk keeps beside each game on its path."""

    dice: Dice = field(Dice)
    begun: bool = field(np.bool_)
    chance: float = field(np.float64)  # the product of chance's probabilities so far
    information_set: int = field(np.int64)
    memory: list[int] = field(np.int64, SEATS)
    sequence: list[int] = field(np.int64, SEATS)  # each seat's latest; its own number before it has any


class Visit(Record):
    """A history at which a seat decides."""

    information_set: int = field(np.int64)
    parent: int = field(np.int64)  # the seat's latest sequence
    seat: int = field(np.int8)
    actions: int = field(np.int8)
    path: History = field(History)


class End(Record):
    sequence: list[int] = field(np.int64, SEATS)
    payoff: float = field(np.float64)  # seat 0's, times chance's probability of this history


class Walk(Record):
    path: History = field(History)
    histories: int = field(np.int64)  # so far: decisions, ends, and moves of chance
    choices: int = field(np.int64)  # written in the last call
    ends: int = field(np.int64)  # likewise


Levels = Annotated[Any, array_of(Level)]
Visits = Annotated[Any, array_of(Visit)]
Ends = Annotated[Any, array_of(End)]


@jit
def _next_child(g: State, level: Level, path: History, child: State, drafts: Drafts) -> bool:
    """Play the next outcome of the present action, or else the first of the next action."""
    depth = path.length
    if level.begun and next_outcome(g, g.legal[path.choice[depth]], child, level.dice, drafts):
        path.outcome[depth] += 1
        return True
    path.choice[depth], path.outcome[depth] = path.choice[depth] + 1 if level.begun else 0, 0
    level.begun = True
    if path.choice[depth] == g.legal_count:
        return False
    first_outcome(g, g.legal[path.choice[depth]], child, level.dice, drafts)
    return True


@jit
def _inherit(g: State, level: Level, choice: int, child: State, heir: Level) -> None:
    heir.begun, heir.chance = False, level.chance * probability(g, level.dice)
    for seat in range(SEATS):
        heir.memory[seat], heir.sequence[seat] = level.memory[seat], level.sequence[seat]
        for index in range(child.event_count):
            heir.memory[seat] = after_event(heir.memory[seat], child.events[index], seat)
    if g.legal_count > 1:
        heir.sequence[g.actor] = mix(level.information_set ^ choice)


@entry
def go_on(walk: Walk, games: States, levels: Levels, drafts: Drafts, choices: Visits, ends: Ends) -> bool:
    """Walk until an array is full, and return whether there is more. `games[0]` and `levels[0]` are the root."""
    path, walk.choices, walk.ends = walk.path, 0, 0
    while walk.choices < len(choices) and walk.ends < len(ends):
        depth = path.length
        if depth == MAX_MOVES:
            raise ValueError("a game that is walked whole can have at most 64 moves")
        child, heir = games[depth + 1], levels[depth + 1]
        if not _next_child(games[depth], levels[depth], path, child, drafts):
            if depth == 0:
                return False
            path.length -= 1
            continue
        walk.histories += 2 if path.outcome[depth] == 1 else 1  # A second outcome shows that chance had a move.
        _inherit(games[depth], levels[depth], path.choice[depth], child, heir)
        if is_over(child):
            end = ends[walk.ends]
            end.sequence[0], end.sequence[1] = heir.sequence[0], heir.sequence[1]
            end.payoff = heir.chance if child.winner == 0 else -heir.chance
            walk.ends += 1
        else:
            path.length += 1
            choice = choices[walk.choices]
            choice.information_set = heir.information_set = at_decision(heir.memory[child.actor], child)
            choice.parent, choice.seat, choice.actions = heir.sequence[child.actor], child.actor, child.legal_count
            assign(choice.path, path)
            walk.choices += 1
    return True


@entry
def follow(path: History, g: State, after: State, dice: Dice, drafts: Drafts, log: Events) -> int:
    """Play a history on a table that is laid. Returns the number of events that it wrote to the log."""
    logged = 0
    for depth in range(path.length):
        move = g.legal[path.choice[depth]]
        first_outcome(g, move, after, dice, drafts)
        for _ in range(path.outcome[depth]):
            next_outcome(g, move, after, dice, drafts)
        assign(g, after, GAME_BYTES)
        for index in range(after.event_count):
            assign(log[logged + index], after.events[index])
        logged += after.event_count
    return logged
