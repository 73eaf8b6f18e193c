"""Notices which files the bots in this process import and open, through Python's audit events."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citadels_agents.specs import BotSpec
from citadels_env.common.files import file_digest
from citadels_env.compiling import cache
from citadels_experiments.runs.inputs import FILE, Inputs
from citadels_experiments.runs.sources import is_local

MAX_FILES = 1000
_EVENTS = frozenset({"exec", "import", "open", "sqlite3.connect"})


class Reads:
    """A module counts if it is not installed, and any other file if it is in or below a folder of a user's bot."""

    def __init__(self) -> None:
        ignored = (cache.folder().absolute(), "/proc", "/sys", "/etc")
        self._ignored = tuple(os.path.join(str(folder), "") for folder in ignored)
        self._folders: set[Path] = set()
        self._frozen: set[str] = set()  # bots' own files, which run as they were when the run began
        self._names: dict[str, set[str]] = {}  # by path
        self._written: set[str] = set()  # paths
        self._inputs, self._has_news = Inputs(), False
        self._busy = threading.local()

    def watch(self, spec: BotSpec) -> None:
        """Note the files that the bot's parameters name, as they are now, and from now on whatever it reads."""
        if spec.is_users:
            if not self._folders:
                sys.addaudithook(self._hear)
            self._folders.update(map(Path, spec.search_path))
            self._frozen.add(spec.file or "")
        with self._deaf():
            for name, path in spec.files().items():
                self._note(name, os.path.abspath(path))

    def news(self) -> Inputs | None:
        """All that has been read, if that is more than at the last call."""
        had_news, self._has_news = self._has_news, False
        return self._inputs if had_news else None

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or getattr(self._busy, "now", False):
            return
        with self._deaf(), contextlib.suppress(OSError, TypeError, ValueError):  # not every argument is a path
            if event in ("exec", "import"):  # an import event names a file only for a compiled extension
                self._imported(getattr(arguments[0], "co_filename", "") if event == "exec" else arguments[1])
            else:
                writes = event != "open" or bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
                self._opened(os.path.abspath(os.fsdecode(arguments[0])), writes)

    def _imported(self, file: str) -> None:
        if (path := os.path.abspath(file)) not in self._frozen and self._is_local(path):
            self._note(FILE + path, path)

    def _opened(self, path: str, writes: bool) -> None:
        if writes:
            self._written.add(path)
            self._excuse(path)
        elif not path.endswith((".py", ".pyc")) and self._is_local(path):
            below = (Path(path).relative_to(folder) for folder in self._folders if Path(path).is_relative_to(folder))
            if any(not any(part.startswith(".") for part in relative.parts) for relative in below):
                self._note(FILE + path, path)

    def _is_local(self, path: str) -> bool:
        has_room = path in self._names or len(self._names) < MAX_FILES
        return has_room and is_local(path) and not path.startswith(self._ignored) and os.path.isfile(path)

    def _note(self, name: str, path: str) -> None:
        self._names.setdefault(path, set()).add(name)
        if name in self._inputs.written:
            return
        if self._inputs.files.get(name) != (digest := file_digest(path)):
            self._inputs.add({name: digest})
            self._has_news = True
        if path in self._written:
            self._excuse(path)

    def _excuse(self, path: str) -> None:
        if names := self._names.get(path, set()) - self._inputs.written:
            self._inputs.written |= names
            self._has_news = True

    @contextlib.contextmanager
    def _deaf(self) -> Iterator[None]:
        """Hashing a file opens it."""
        self._busy.now = True
        try:
            yield
        finally:
            self._busy.now = False
