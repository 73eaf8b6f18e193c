"""Actions as Python sees them: numbers that print as their names."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_env.common.names import did_you_mean, letters
from citadels_env.engine.actions import NAMES


class IllegalActionError(ValueError):
    """The action cannot be played now. The game is as it was."""


class Action(int):
    """`int(action)` is the number in the action table, and `str(action)` is the name."""

    __slots__ = ()

    def __str__(self) -> str:
        return NAMES[self]

    def __repr__(self) -> str:
        return f"<Action {int(self)}: {self}>"

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec[-1:] in tuple("bdnoxX") else str(self), spec)


ACTIONS = tuple(map(Action, range(len(NAMES))))
"""The whole table, the same for every cast and table size."""


_BY_NAME = {spelling: action for action in ACTIONS for spelling in (str(action), letters(str(action)))}


def to_action(action: Any) -> Action | None:
    """The action with this name or number, if there is one."""
    if isinstance(action, str):
        return _BY_NAME[action] if action in _BY_NAME else _BY_NAME.get(letters(action))
    try:
        number = operator.index(action)
    except TypeError:
        return None
    return ACTIONS[number] if 0 <= number < len(ACTIONS) and not isinstance(action, bool) else None


def integer_actions(actions: Any, count: int) -> np.ndarray:
    """One action number for each of `count` games, as an array of any integer type."""
    given = np.asarray(actions)
    if given.shape != (count,) or given.dtype.kind not in "iu":
        raise ValueError(f"expected {count} integer actions, not {given.dtype} of shape {given.shape}")
    return given


def refusal(action: Any, seat: int | None, legal: Sequence[Action]) -> str:
    """Why an action was not played, with the choices."""
    known = to_action(action)
    shown = repr(action) if known is None else f"'{known}' (action {known:d})"
    if seat is None:
        return f"cannot play {shown}: the game is over"
    choices = f"The legal actions are: {', '.join(f'{choice} ({choice:d})' for choice in legal)}"
    if known is not None:
        return f"seat {seat} cannot play {shown} now. {choices}"
    hint = did_you_mean(action, NAMES) if isinstance(action, str) else ""
    return f"seat {seat} cannot play {shown}: an action is a name or a number below {len(ACTIONS)}. {hint}{choices}"
