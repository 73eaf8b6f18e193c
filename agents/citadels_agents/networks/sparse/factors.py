"""What neighbouring rows of a sparse network's tables have in common.

"A rival has 5 gold" and "a rival has 6 gold" are two rows that know nothing of each other. A factor, such as "a rival
has about 5 gold", is a weighted set of rows. An optimiser that also steps along the factors lets each row learn from
its neighbours' samples, as the factorizer of Stockfish's trainer does. The network itself stays as it is.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from scipy import sparse

from citadels_agents.networks.spaces import Spaces
from citadels_env.bot_api import TYPES

Axis = Callable[[int], np.ndarray]
"""From the length of an axis to its [length, factors] weights."""

_SHARED = 0.5  # the step of a factor, and of a row that has smooth ones, against that of a row alone


def _alike(length: int) -> np.ndarray:
    return np.ones((length, 1))


def _rivals(length: int) -> np.ndarray:
    return (np.arange(length) > 0)[:, None]


def _grid(width: int, length: int) -> np.ndarray:
    """An axis that is itself two, of which the second has this `width`."""
    first, second = np.divmod(np.arange(length), width)
    return np.hstack([np.eye(first[-1] + 1)[first], np.eye(width)[second]])


def _trend(length: int) -> np.ndarray:
    return np.hstack([_alike(length), _amount(length)[:, :1]])


def _amount(length: int) -> np.ndarray:
    """A ramp, and overlapping triangles."""
    places, step = np.arange(length)[:, None], 2 if length <= 10 else 4
    peaks = np.arange(0, length + step - 1 if length > 4 else 0, step)
    return np.hstack([(places - (length - 1) / 2) / (length / 4), (1 - abs(places - peaks) / step).clip(min=0)])


def _set_of_types(length: int) -> np.ndarray:
    held = np.arange(length)[:, None] >> np.arange(TYPES) & 1
    return np.hstack([held - 0.5, np.eye(TYPES + 1)[held.sum(axis=1)]])


def _by_part(axes: dict[Axis, str]) -> dict[str, Axis]:
    return {name: axis for axis, names in axes.items() for name in names.split()}


_ROWS = _by_part(
    {
        _rivals: """gold hand_size missing points ahead types_held place offset shown role cheapest city_unique
            known_card rival_cards probable""",
        _alike: """hand_card character subject acting pick_income pick_gold pick_reach name_holder outlook plan
            pick_plan pick_outlook move_cost move_outlook seat_outlook""",
        _trend: "race margin hand_short types_in_reach build_end gain target_hurts to_finish pick_risk pick_loss",
        partial(_grid, 4): "income rival_outlook",
        partial(_grid, TYPES): "card_type",
        partial(_grid, 6): "finish",
    }
)
_COLUMNS = _by_part(
    {
        _amount: """players round supply race margin turn pending subject hand_card hand_short hand_use affords
            types_in_reach gold hand_size missing points ahead income finish cheapest known_card outlook plan to_finish
            rival_outlook rival_cards most in_play pick_income pick_denies pick_gold pick_reach name_where name_holder
            name_gold card_price card_type card_adds card_spare build_end seat_fact seat_ahead gain pick_plan
            pick_outlook pick_first pick_risk pick_loss pick_taken name_chance name_yield move_cost move_outlook
            card_points seat_outlook""",
        _alike: "character hand_unique city_unique",
        _set_of_types: "types_held",
    }
)


def _of_part(name: str, rows: int, columns: int) -> sparse.csr_array:
    across = _COLUMNS.get(name)
    own = _SHARED if across not in (None, _alike) else 1
    of_rows = [np.eye(rows), *([_ROWS[name](rows)] if name in _ROWS else [])]
    of_columns = [own * np.eye(columns), *([across(columns)] if across else [])]
    alone, *shared = (sparse.kron(*pair, format="csr") for pair in product(of_rows, of_columns))
    return sparse.hstack([alone, *(_SHARED * factors for factors in shared)])


def factors_of(spaces: Spaces) -> tuple[sparse.csr_array, sparse.csr_array]:
    """[row, factor] weights for the table of features, and for that of tokens. Each row is also a factor of its own."""
    parts = [_of_part(name, *part.shape) for name, part in spaces.slices.items()]
    first_token, single = list(spaces.slices).index("action"), np.ones((1, 1))  # the padding's row, and the value's
    features, tokens = [single, *parts[:first_token]], [*parts[first_token:], single]
    return sparse.block_diag(features, "csr", np.float32), sparse.block_diag(tokens, "csr", np.float32)
