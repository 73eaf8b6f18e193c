"""A seat's view as a short list of numbers: the features that hold, and then tokens for each legal action.

This code reads only what `knowledge.write_view` copies, so a game and a view of it give the same list.
"""

from typing import Any

import numpy as np

from citadels_env.compiling import Ints, Record, entry, field, jit
from citadels_env.compiling.hardware import wipe
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.sparse.features import list_features
from citadels_env.engine.sparse.layout import ACTION, LENGTH, Numbers, number_of, put
from citadels_env.engine.sparse.survey import Survey, take_survey
from citadels_env.engine.sparse.tokens import MOST_TOKENS, list_facts
from citadels_env.engine.state import State

_GROUP = 32  # facts that are turned into numbers together


class _Notes(Record):
    facts: Any = field(np.int64, 4 * LENGTH)  # more than the features of eight seats that each had every card


new_survey, new_notes = on_stack(Survey), on_stack(_Notes)


@jit
def write_numbers(notes: Ints, n: int, out: Numbers) -> None:
    for index in range(_GROUP):
        notes[n + index] = 0
    wipe(out)
    for index in range((n + _GROUP - 1) & -_GROUP):
        out[index] = number_of(notes[index])


@entry
def write_sparse(g: State, seat: int, out: Numbers) -> None:
    """If the list runs out of room, facts are left out. Every legal action is always there, and a final 0."""
    survey, notes = new_survey(), new_notes().facts[:]
    take_survey(g, seat, survey)
    actions = g.legal_count if seat == g.actor else 0
    n = min(list_features(g, seat, survey, notes), LENGTH - 1 - actions)
    for index in range(actions):
        n = put(notes, n, ACTION, 0, g.legal[index])
        if n + MOST_TOKENS + actions - index < LENGTH:
            n = list_facts(g, survey, g.legal[index], notes, n)
    write_numbers(notes, n, out)
