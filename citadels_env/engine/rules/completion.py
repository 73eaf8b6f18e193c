"""When a city is completed (R19)."""

from citadels_env.compiling import jit
from citadels_env.engine.cities import is_completed, mark_completed, size_to_complete
from citadels_env.engine.districts import building
from citadels_env.engine.state import State


@jit
def _shortfall(g: State, seat: int) -> int:
    return size_to_complete(g) - g.city[seat].total - building.monument_extra_size(g, seat)


@jit
def reaches_completion(g: State, seat: int) -> bool:
    return _shortfall(g, seat) <= 0


@jit
def missing(g: State, seat: int) -> int:
    """How many more districts would complete this city."""
    return 0 if is_completed(g, seat) else _shortfall(g, seat)


@jit
def check_completion(g: State, seat: int) -> None:
    """Call after each finished change to a city. Completion is permanent."""
    if reaches_completion(g, seat) and not is_completed(g, seat):
        mark_completed(g, seat)
