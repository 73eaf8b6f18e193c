"""Routing each decision to the code that judges it.

Search calls `choose` on whole games, to save making a view. So nothing here may read what the actor's view lacks.
"""

import numpy as np

from citadels_agents.heuristic import draft, naming, turn
from citadels_agents.heuristic.answers import answer
from citadels_agents.heuristic.guessing import guess_characters, suits
from citadels_agents.heuristic.outlook import Outlook, new_outlook, survey_clock
from citadels_agents.heuristic.plans import survey_hand
from citadels_agents.heuristic.rivals import survey_rivals
from citadels_agents.heuristic.weights import Weights, read_weights
from citadels_env.bot_api import (
    Character,
    Decision,
    Floats,
    State,
    Stream,
    Verb,
    actions,
    entry,
    has_bit,
    is_legal,
    jit,
    mask_of,
    uniform,
)

_USED_AT_ONCE = mask_of(
    (
        Character.SPY,
        Character.SEER,
        Character.EMPEROR,
        Character.ABBOT,
        Character.MERCHANT,
        Character.ARCHITECT,
        Character.SCHOLAR,
        Character.QUEEN,
        Character.TAX_COLLECTOR,
    )
)
_NAMING_NOISE = 0.3  # as a share of the worth, per unit of the weight `mixing`
_TIE_BREAK = 1e-6


@jit
def _is_naming(action: int) -> bool:
    return actions.VERB[action] == Verb.NAME


@jit
def _worth(g: State, w: Weights, me: Outlook, action: int, noise: float) -> float:
    argument = actions.ARGUMENT[action]
    if g.decision == Decision.PICK:
        return draft.pick(g, w, me, argument) + w.mixing * noise
    if g.decision == Decision.DISCARD_CHARACTER:
        return draft.wanted_by_rivals(g, me, argument) + w.mixing * noise
    if g.decision == Decision.THEATER_CHARACTER:
        return -suits(g, me.seat, argument)
    if _is_naming(action):
        return naming.name(g, w, me, argument) * (1 + _NAMING_NOISE * w.mixing * noise)
    return answer(g, w, me, action)


@jit
def _survey_for_judging(g: State, w: Weights, me: Outlook, only_names: bool) -> None:
    if g.decision != Decision.KEEP_CARD:
        survey_rivals(g, w, me)
    if g.decision == Decision.PICK:
        draft.survey_expectations(g, w, me)
    elif only_names or _is_naming(g.legal[0]) or g.decision == Decision.THEATER_SEAT:
        guess_characters(g, w.reading, me)


@jit
def _best(g: State, w: Weights, me: Outlook, rng: Stream, only_names: bool) -> int:
    _survey_for_judging(g, w, me, only_names)
    best, top = actions.NO_ACTION, -np.inf
    for index in range(g.legal_count):
        action = g.legal[index]
        if _is_naming(action) or not only_names:
            noise = uniform(rng)
            worth = _worth(g, w, me, action, noise) + _TIE_BREAK * noise
            if worth > top or best == actions.NO_ACTION:
                best, top = action, worth
    return best


@jit
def _acts_at_once(g: State) -> bool:
    character = g.turn.character
    return g.decision == Decision.TURN and has_bit(_USED_AT_ONCE, character) and is_legal(g, actions.USE[character])


@jit
def _can_name(g: State) -> bool:
    """Whether the turn's menu offers a name. The bot then gives one before it does anything else."""
    can_name = False
    if g.decision == Decision.TURN:
        for index in range(g.legal_count):
            can_name |= _is_naming(g.legal[index])
    return can_name


@entry
def choose(g: State, parameters: Floats, rng: Stream) -> int:
    if _acts_at_once(g):
        return actions.USE[g.turn.character]
    w, me, can_name = read_weights(parameters), new_outlook(), _can_name(g)
    survey_clock(g, w, me)
    survey_hand(g, w, me)
    if g.decision == Decision.TURN and not can_name:
        return turn.next_step(g, w, me)
    return _best(g, w, me, rng, can_name)


@entry
def worth_ranges(g: State, parameters: Floats, quiet: Floats, loud: Floats) -> bool:
    """Write what each action that `choose` weighs is worth with no noise, and with the most. False if it draws none."""
    w, me, can_name = read_weights(parameters), new_outlook(), _can_name(g)
    if _acts_at_once(g) or (g.decision == Decision.TURN and not can_name):
        return False
    survey_clock(g, w, me)
    survey_hand(g, w, me)
    _survey_for_judging(g, w, me, can_name)
    for index in range(g.legal_count):
        if _is_naming(g.legal[index]) or not can_name:
            quiet[index] = _worth(g, w, me, g.legal[index], 0.0)
            loud[index] = _worth(g, w, me, g.legal[index], 1.0) + _TIE_BREAK
    return True
