"""`sparse_v2`: the list of `sparse`, with the house rules, a forecast of the round and a reading of the draft."""

from citadels_env.compiling import entry, has_bit, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.actions import VERB, Verb
from citadels_env.engine.cards import mask_of
from citadels_env.engine.sparse import new_notes, new_survey, write_numbers
from citadels_env.engine.sparse.features import list_features
from citadels_env.engine.sparse.layout import LENGTH, Numbers, put
from citadels_env.engine.sparse.survey import take_survey
from citadels_env.engine.sparse.tokens import MOST_TOKENS, list_facts
from citadels_env.engine.sparse.v2.draft import read_draft
from citadels_env.engine.sparse.v2.features import list_odds, list_prospects
from citadels_env.engine.sparse.v2.house_rules import list_house_rules
from citadels_env.engine.sparse.v2.layout import ACTION, SHIFT
from citadels_env.engine.sparse.v2.prospects import Prospects, foresee
from citadels_env.engine.sparse.v2.tokens import MOST_ADDED_TOKENS, list_added_facts
from citadels_env.engine.state import State

_GUESSING = mask_of((Verb.PICK, Verb.DISCARD, Verb.NAME))
_new_prospects = on_stack(Prospects)


@jit
def _is_guessing(g: State, actions: int) -> bool:
    """Whether a choice on offer turns on who holds what."""
    verbs = 0
    for index in range(actions):
        verbs |= has_bit(_GUESSING, VERB[g.legal[index]])
    return verbs != 0


@entry
def write_sparse_v2(g: State, seat: int, out: Numbers) -> None:
    """If the list runs out of room, facts are left out. Every legal action is always there, and a final 0."""
    survey, found, notes = new_survey(), _new_prospects(), new_notes().facts[:]
    take_survey(g, seat, survey)
    foresee(g, seat, survey, found)
    actions = g.legal_count if seat == g.actor else 0
    n = list_house_rules(g, notes, list_features(g, seat, survey, notes))
    n = list_prospects(g, seat, survey, found, notes, n)
    if _is_guessing(g, actions):
        read_draft(g, seat, survey, found)
        n = list_odds(g, seat, survey, found, notes, n)
    n = min(n, LENGTH - 1 - actions)
    for index in range(actions):
        n = first = put(notes, n, ACTION, 0, g.legal[index])
        if n + MOST_TOKENS + MOST_ADDED_TOKENS + actions - index < LENGTH:
            n = list_facts(g, survey, g.legal[index], notes, n)
            for place in range(first, n):
                notes[place] += SHIFT
            n = list_added_facts(g, survey, found, g.legal[index], notes, n)
    write_numbers(notes, n, out)
