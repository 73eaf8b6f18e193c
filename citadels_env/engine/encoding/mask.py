"""Writing action masks."""

from citadels_env.compiling import entry
from citadels_env.compiling.hardware import wipe
from citadels_env.engine.encoding.layout import Mask
from citadels_env.engine.state import SHORT_MENU, State


@entry
def write_mask(g: State, seat: int, mask: Mask) -> None:
    wipe(mask)
    if seat == g.actor and g.legal_count:
        for index in range(SHORT_MENU):
            mask[g.legal[min(index, g.legal_count - 1)]] = 1
        for index in range(SHORT_MENU, g.legal_count):
            mask[g.legal[index]] = 1
