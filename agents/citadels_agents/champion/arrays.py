"""The arrays that the search's compiled functions exchange with an evaluator."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import array_of

Table = Annotated[Any, array_of(np.float64, 2)]

Evaluator = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From observations and masks to float64 logits [n, actions], which matter only where legal, and values [n]."""
