"""The content of all that a run has read, so that results from two versions of a bot or a model are never mixed."""

import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, Self

from citadels_env.common.files import file_digest
from citadels_experiments.errors import UserError
from citadels_experiments.runs.sources import source_files

FILE = "the file "
"""With a path, the name of an input that no parameter names: a module that a bot imports, or data that it opens."""

_lock = threading.RLock()  # A run's workers share its inputs.


class ChangedError(UserError):
    """An input is not as it was when the run began."""


class Inputs:
    """SHA-256 hashes by name. A file that a bot writes itself, such as its log, is free to change."""

    def __init__(self, files: Mapping[str, str] | None = None, written: Iterable[str] = ()) -> None:
        self.files, self.written = dict(files or {}), set(written)
        self.changed: set[str] = set()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored.get("files"), stored.get("written", ()))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, to store with the results that came from these inputs."""
        with _lock:
            return {"files": dict(sorted(self.files.items())), "written": sorted(self.written)}

    def copy(self) -> Self:
        twin = type(self)()
        twin.update(self)
        return twin

    def add(self, files: Mapping[str, str]) -> None:
        with _lock:
            self.changed |= {name for name, digest in files.items() if self.files.setdefault(name, digest) != digest}

    def add_code(self, code: object) -> None:
        """Add the source of a class or function that runs in this process. A referee notes that of a bot."""
        self.add_files(source_files(code))

    def paths(self) -> list[str]:
        """Of the modules and other files that go by their path."""
        with _lock:
            return [name.removeprefix(FILE) for name in self.files if name.startswith(FILE)]

    def add_files(self, paths: Iterable[str]) -> None:
        """Add those that are there, as they are now."""
        self.add({FILE + path: file_digest(path) for path in paths if os.path.isfile(path)})

    def update(self, other: "Inputs") -> None:
        with _lock:
            self.add(other.files)
            self.written |= other.written
            self.changed |= other.changed

    def first_change(self) -> str | None:
        """The name of an input that was seen with two contents."""
        with _lock:
            return min((self.changed | self._changed_in_a_move()) - self.written, default=None)

    def require_unchanged(self) -> None:
        """For a run in progress."""
        if name := self.first_change():
            raise ChangedError(
                f"{name} changed during the run, and nothing made with the new content is kept. "
                "Put the old content back and the same command resumes, or choose another folder."
            )

    def resume(self, saved: "Inputs", folder: str | os.PathLike[str], results: str) -> None:
        """Take in the inputs of the `results` that `folder` holds, provided that they are the same."""
        self.update(saved)
        if name := self.first_change():
            raise ChangedError(
                f"{folder} holds {results} from before {name} changed. Choose another folder, or delete it."
            )

    def _changed_in_a_move(self) -> set[str]:
        """After a project is moved, its files have new paths. Each must match one of its name that is gone."""
        there = {path for path in self.paths() if os.path.exists(path)}
        gone: dict[str, set[str]] = {}
        for path in set(self.paths()) - there:
            gone.setdefault(os.path.basename(path), set()).add(self.files[FILE + path])
        return {
            FILE + path
            for path in there
            if (old := gone.get(os.path.basename(path))) and self.files[FILE + path] not in old
        }
