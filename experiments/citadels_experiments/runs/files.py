"""The files in a run's folder. Each gets a checksum when it is written, and is checked when it is read."""

import functools
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citadels_env.common.files import atomic_path, user_path
from citadels_experiments.errors import UserError, check_version
from citadels_experiments.runs.journal import Journal

CHECKSUMS = "checksums.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"

Checksum = tuple[int, str]  # a size in bytes, and the SHA-256 of that many


class DamagedError(UserError):
    """A file of a run is not as it was written."""

    def __init__(self, path: Path, cause: str, advice: str = "") -> None:
        super().__init__(f"{path} is damaged: {cause}. {advice or 'Put back a good copy, or repeat the run.'}")
        self.path, self.cause = path, cause

    def advising(self, advice: str, name: str) -> "DamagedError":
        """With other advice, if it is about the file of this name and not about the list of checksums."""
        return DamagedError(self.path, self.cause, advice) if self.path.match(name) else self

    def __reduce__(self) -> tuple[Any, ...]:
        return UserError, self.args


class RunFolder:
    """Files are named by their path from the folder, with `/`.

    A checksum is saved before its file takes its place, and earlier ones stay valid, so a kill never makes a good file
    look damaged. A file with no checksum, as the first two releases wrote them, is taken as it is.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = user_path(path)
        self._list = Journal(self.path / CHECKSUMS)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield a hidden path to write to. It takes the file's place only if the block ends without an error."""
        with atomic_path(self.path / name) as partial:
            yield partial
            self._note(name, _checksum(partial.read_bytes()))

    def write(self, name: str, content: str | bytes) -> None:
        with self.writing(name) as partial:
            partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)

    def write_json(self, name: str, data: Any) -> None:
        self.write(name, json.dumps(data, indent=2, allow_nan=False) + "\n")

    def rename(self, old: str, new: str) -> None:
        """Give a subfolder another name."""
        for name in [name for name in self._checksums if name.startswith(f"{old}/")]:
            for checksum in self._checksums[name]:
                self._note(new + name.removeprefix(old), checksum, sync=False)
        (self.path / old).replace(self.path / new)

    def read(self, name: str) -> bytes:
        content = self._content(name)
        self._compare(name, content)
        return content

    def read_json(self, name: str, version: int = 1, keys: Collection[str] = ()) -> dict[str, Any]:
        """A mapping with at least these `keys`, in any version up to this one."""
        content = self._content(name)
        try:
            data = dict(json.loads(content))
        except (ValueError, TypeError, RecursionError):
            raise DamagedError(self.path / name, "it is not whole JSON, or another program wrote it") from None
        check_version(data, str(self.path / name), version)
        self._compare(name, content)
        if missing := sorted(set(keys) - data.keys()):
            raise DamagedError(self.path / name, f"it has no {missing[0]!r}, so it may be of another kind of run")
        return data

    def intact(self, name: str) -> bool:
        known = self._checksums.get(name)
        return (self.path / name).is_file() and (not known or _checksum(self._content(name)) in known)

    def journal(self, name: str, version: int = 1, key: str = "key", strict: bool = False) -> Journal:
        """With `strict`, a lost record is an error. That is for records which cannot be made again, such as costs."""
        journal = Journal(self.path / name, version, key)
        if strict and journal.has_damage():
            raise DamagedError(journal.path, "a line does not match its checksum", "Put back a good copy.")
        for size, digest in self._checksums.get(name, [])[-1:] if strict else ():
            if _checksum(self._content(name)[:size]) != (size, digest):
                raise DamagedError(journal.path, f"it does not match {CHECKSUMS}", "Put back a good copy.")
        return journal

    def seal(self, name: str) -> None:
        """Note a journal as it is now, if there is one, so that it cannot be cut short unseen."""
        if (self.path / name).exists():
            self._note(name, _checksum(self._content(name)))

    @functools.cached_property
    def _checksums(self) -> defaultdict[str, list[Checksum]]:
        found = defaultdict(list)
        if self._list.has_damage():
            advice = "Put back a good copy, or delete it to take the other files as they are."
            raise DamagedError(self._list.path, "a line cannot be read", advice)
        for record in self._list:
            found[record["file"]].append((record["size"], record["sha256"]))
        return found

    def _note(self, name: str, checksum: Checksum, sync: bool = True) -> None:
        if checksum not in self._checksums[name]:
            self._list.append({"file": name, "size": checksum[0], "sha256": checksum[1]}, sync)
            self._checksums[name].append(checksum)

    def _content(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            raise DamagedError(self.path / name, "it is missing") from None
        except OSError as error:
            raise UserError(f"cannot read {self.path / name}: {error.strerror}") from None

    def _compare(self, name: str, content: bytes) -> None:
        if (known := self._checksums.get(name)) and _checksum(content) not in known:
            raise DamagedError(self.path / name, f"it does not match {CHECKSUMS}")


def check_file(path: Path) -> None:
    """For a file that a user has named, which may be in a run's folder or one level below."""
    path = path.absolute()
    for folder in path.parents[:2]:
        if (folder / CHECKSUMS).is_file() and path.is_file():
            RunFolder(folder).read(path.relative_to(folder).as_posix())


def _checksum(content: bytes) -> Checksum:
    return len(content), hashlib.sha256(content).hexdigest()
