"""The bot that plays what `citadels solve` found, and the file that holds it."""

import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from citadels_env import Action, GameOptions, View
from citadels_env.common.files import readable_version, user_path
from citadels_env.compiled_bots import choices_of

VERSION = 1


@dataclass(frozen=True, eq=False)
class PolicyTable:
    """A probability for each legal action of each information set that has a real choice."""

    options: GameOptions
    keys: np.ndarray
    """[set] `View.information_set()`, in rising order."""
    starts: np.ndarray
    """[set] where its probabilities begin."""
    probabilities: np.ndarray

    def save(self, file: IO[bytes]) -> None:
        arrays = {"keys": self.keys, "starts": self.starts.astype(np.int32), "probabilities": self.probabilities}
        np.savez_compressed(file, version=VERSION, options=json.dumps(self.options.as_dict()), **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                readable_version(stored["version"].item(), VERSION)
                options = GameOptions.of(json.loads(stored["options"].item()))
                return cls(options, stored["keys"], stored["starts"], stored["probabilities"])
        except (
            OSError,
            EOFError,
            LookupError,
            TypeError,
            ValueError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise ValueError(f"cannot read the solution {path}: {error}") from None


class SolutionAgent:
    """`path` is the policy file in the folder of `citadels solve`. It plays only the game that was solved."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = user_path(path)
        self.table = PolicyTable.load(self.path)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def act(self, view: View, rng: np.random.Generator) -> Action:
        chances = self._chances(view)
        return view.legal_actions()[rng.choice(len(chances), p=chances)]

    def policy(self, view: View) -> dict[str, float]:
        return dict(zip(map(str, view.legal_actions()), self._chances(view).tolist(), strict=True))

    def _chances(self, view: View) -> np.ndarray:
        table, count = self.table, len(choices_of(view))
        if view.options.setup.data != table.options.setup.data:
            solved = {"variant": table.options.variant} if table.options.is_variant else table.options.as_dict()
            raise ValueError(f"{self.path} plays only the game that was solved: {json.dumps(solved)}")
        if count == 1:
            return np.ones(1)
        key = view.information_set()
        index = min(int(np.searchsorted(table.keys, key)), len(table.keys) - 1)
        if table.keys[index] != key:
            raise ValueError(f"{self.path} needs a game's log from the deal on, and a position or a search has none")
        chances = table.probabilities[table.starts[index] :][:count].astype(np.float64)
        return chances / chances.sum()
