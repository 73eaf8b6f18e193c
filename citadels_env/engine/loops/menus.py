"""Each row's legal actions, copied side by side.

Checking and drawing actions happens in the calling thread. If it read the games for that, it would take a part of
each from the cache of the core that steps it.
"""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Ints, Record, array_of, entry, field, jit
from citadels_env.engine.chance import Stream, below
from citadels_env.engine.play import is_legal
from citadels_env.engine.state import State, States

_ROOM = 15


class Menu(Record):
    count: int = field(np.int16)  # 0 if the game itself must be read: there is no room, or its step failed
    legal: list[int] = field(np.int16, _ROOM)  # padded with the first


Menus = Annotated[Any, array_of(Menu)]


@jit
def write_menu(g: State, menu: Menu) -> None:
    count, first = g.legal_count, g.legal[0]
    for place in range(_ROOM):
        action = g.legal[place]
        menu.legal[place] = action if place < count else first
    menu.count = count if count <= _ROOM else 0


@entry
def first_illegal(games: States, menus: Menus, actions: Ints) -> int:
    """The first row whose action is not legal, or the number of rows."""
    for index in range(len(games)):
        menu, action, found = menus[index], actions[index], False
        for place in range(_ROOM):
            found |= menu.legal[place] == action
        if not (found if menu.count else is_legal(games[index], action)):
            return index
    return len(games)


@entry
def pick_at_random(games: States, menus: Menus, rng: Stream, actions: Ints) -> None:
    for index in range(len(games)):
        g, menu = games[index], menus[index]
        actions[index] = menu.legal[below(rng, menu.count)] if menu.count else g.legal[below(rng, g.legal_count)]
