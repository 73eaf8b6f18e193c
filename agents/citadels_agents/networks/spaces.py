"""What a network's inputs and outputs mean, and how they map onto the tables of a later release."""

import math
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt, model_validator

from citadels_env import ACTIONS, GameOptions, observation_layout
from citadels_env.observations import SPARSE_ENCODINGS

MAX_SIZE = 100_000  # far above any release's, and low enough that a file's header cannot exhaust memory


class ObservationPart(BaseModel):
    """One named part of the observation vector, or of the numbers that a sparse observation lists."""

    model_config = ConfigDict(frozen=True)

    start: NonNegativeInt
    shape: tuple[NonNegativeInt, ...]

    @property
    def stop(self) -> int:
        return self.start + math.prod(self.shape)

    def columns(self) -> np.ndarray:
        """The place of each value in the vector, in the slice's own shape."""
        return np.arange(self.start, self.stop).reshape(self.shape)


class Spaces(BaseModel):
    """The observation slices and action names that a network was built for."""

    model_config = ConfigDict(frozen=True)

    encoding: Literal["universal", "compact", "sparse", "sparse_v2"]
    options: dict[str, Any]  # the one table that a compact observation describes; empty for the others
    size: PositiveInt
    slices: dict[str, ObservationPart]
    actions: tuple[str, ...]

    @model_validator(mode="after")
    def _slices_fit(self) -> Self:
        if max(self.size, self.numbers, len(self.actions)) > MAX_SIZE:
            raise ValueError(f"the observation or the list of actions is past the limit of {MAX_SIZE:,} entries")
        if any(part.stop > self.numbers for part in self.slices.values()):
            raise ValueError("a slice ends beyond the observation")
        return self

    @property
    def numbers(self) -> int:
        """How many inputs there are: the length of a dense observation, or the numbers that a sparse one can list."""
        return 1 + sum(math.prod(part.shape) for part in self.slices.values()) if self.is_sparse else self.size

    @property
    def is_sparse(self) -> bool:
        return self.encoding in SPARSE_ENCODINGS

    def blank(self, rows: int) -> np.ndarray:
        """Observations of zeros."""
        return np.zeros((rows, self.size), np.int16 if self.is_sparse else np.float32)

    @classmethod
    def current(cls, encoding: str = "universal", **options: Any) -> Self:
        """This release's spaces. The game options matter to the compact encoding only."""
        table = GameOptions.of(options).as_dict() if encoding == "compact" else {}
        layout = observation_layout(encoding, **table)
        slices = {
            name: ObservationPart(start=part.start, shape=layout.shapes[name]) for name, part in layout.slices.items()
        }
        actions = [str(action) for action in ACTIONS]
        return cls.model_validate(
            {"encoding": encoding, "options": table, "size": layout.size, "slices": slices, "actions": actions}
        )

    def columns_in(self, later: "Spaces") -> np.ndarray:
        """[numbers] where each of our inputs lies in a later observation, whose slices may have moved or grown."""
        columns = np.zeros(self.numbers, dtype=np.int64)
        for name, ours in self.slices.items():
            if name not in later.slices:
                raise ValueError(f"it reads the observation slice {name!r}, which this release lacks")
            theirs = later.slices[name]
            if len(ours.shape) != len(theirs.shape) or np.greater(ours.shape, theirs.shape).any():
                raise ValueError(f"it reads the slice {name!r} as {ours.shape}, and this release has {theirs.shape}")
            corner = tuple(slice(length) for length in ours.shape)
            columns[ours.start : ours.stop] = theirs.columns()[corner].ravel()
        return columns

    def outputs_for(self, later: "Spaces") -> np.ndarray:
        """[later actions] our output for each action of a later table; one past our last for an action we lack."""
        outputs = {name: output for output, name in enumerate(self.actions)}
        return np.array([outputs.get(name, len(self.actions)) for name in later.actions])
