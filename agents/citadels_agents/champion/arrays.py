"""The arrays that the search's compiled functions exchange."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import array_of

Table = Annotated[Any, array_of(np.float64, 2)]

Tastes = Annotated[Any, array_of(np.float64, 3)]
"""[seat, whether the pack holds rank 1, rank] the logit of a pick."""

Evaluator = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From observations and masks to the network's float64 logits [n, actions], which matter only where legal."""
