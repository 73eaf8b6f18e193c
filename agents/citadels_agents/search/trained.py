"""Whether a network's value can be believed at a table."""

from collections.abc import Mapping
from typing import Any

from citadels_env import GameOptions, View
from citadels_env.common.overrides import laid_over
from citadels_env.options import RANDOM

_NO_LIMIT = GameOptions().max_rounds  # Games end long before this round.


def is_trained_for(origin: Mapping[str, Any], view: View) -> bool:
    """Whether a model with this origin trained at such a table. One with no config knows the printed game."""
    any_table = {"players": view.players, "cast": RANDOM, "uniques": RANDOM}
    config = origin.get("config") or {"game": any_table}
    tables = (laid_over(config.get("game") or {}, table) for table in config.get("tables") or [{}])
    return any(_covers(GameOptions.stored(table), view) for table in tables)


def _covers(trained: GameOptions, view: View) -> bool:
    return (
        _rules(trained) == _rules(view.options)
        and set(view.cast) <= set(trained.characters)
        and (not trained.fixed_uniques or set(view.uniques) <= set(trained.fixed_uniques))
    )


def _rules(options: GameOptions) -> tuple[Any, ...]:
    return options.players, set(options.switches), options.numbers.changes(), min(options.max_rounds, _NO_LIMIT)
