"""An output folder belongs to one config and to one running process."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from citadels_env.common.files import user_path
from citadels_experiments.errors import UserError
from citadels_experiments.runs.files import DamagedError, RunFolder

RUN_FILE = "run.json"
RUN_VERSION = 1
EDITION = 2
"""Of the shipped configs. When one changes, raise this, and keep the old file in `configs/edition_N/`."""
LOCK_FILE = ".lock"
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def claim_folder(
    folder: str | os.PathLike[str], kind: str, identity: Mapping[str, Any], outputs: Iterable[str] = ()
) -> Iterator[bool]:
    """Hold `folder` for one run, and yield whether an earlier run with this identity began there.

    `kind` is the sort of run, such as "tournament", and `identity` is JSON data: everything that decides its results.
    `outputs` names what the run will write, so that files of unknown origin are never replaced. A folder that is in use
    or belongs to another run is refused with a UserError and left as it was. The lock ends with the process.
    """
    folder, outputs = user_path(folder), list(outputs)
    run = json.loads(json.dumps({"version": RUN_VERSION, "edition": EDITION, "kind": kind, "identity": identity}))
    with ExitStack() as stack:
        try:
            _check_owner(folder, run, outputs)  # before locking too, since that creates a file
            folder.mkdir(parents=True, exist_ok=True)
            busy = f"{folder} is in use by a run in progress. Wait for it, or choose another folder."
            stack.enter_context(exclusive(folder / LOCK_FILE, busy))
        except (FileExistsError, NotADirectoryError):
            raise UserError(f"{folder} cannot be the output folder: a file is in the way") from None
        except OSError as error:
            raise UserError(f"{folder} cannot be the output folder: {error.strerror}") from None
        resumed = _check_owner(folder, run, outputs)
        if not resumed:
            RunFolder(folder).write_json(RUN_FILE, run)
        yield resumed


@contextmanager
def exclusive(lock_file: Path, busy: str | None) -> Iterator[None]:
    """Hold a lock that ends with the process, or raise a UserError that says `busy`. With None, wait for it.

    Some cluster file systems have no locks. There it only warns: a marker file would shut out the job that resumes
    a killed one.
    """
    lock = FileLock(lock_file, fallback_to_soft=False)
    try:
        lock.acquire(blocking=busy is None)
    except Timeout:
        raise UserError(busy) from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        print(f"Note: {lock_file.parent} has no file locks, so nothing keeps a second run out of it.", file=sys.stderr)
    try:
        yield
    finally:
        lock.release()


def read_run(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The `kind` and `identity` of the run that owns `folder`."""
    try:
        return RunFolder(folder).read_json(RUN_FILE, RUN_VERSION, ("kind", "identity"))
    except DamagedError as error:
        raise error.advising("Put back a good copy, or choose another folder.", RUN_FILE) from None


def identity_of(folder: str | os.PathLike[str]) -> dict[str, Any] | None:
    """That of the run which owns `folder`, or None if no run has begun there."""
    if not os.path.isfile(user_path(folder) / RUN_FILE):
        return None
    identity = read_run(folder)["identity"]
    return identity if isinstance(identity, dict) else {}


def edition_of(folder: str | os.PathLike[str] | None) -> int:
    """That with which the run in `folder` began, or the present one if none has."""
    if folder is None or not os.path.isfile(user_path(folder) / RUN_FILE):
        return EDITION
    edition: int = read_run(folder).get("edition", 1)
    return edition if edition in range(1, EDITION + 1) else 1


def _check_owner(folder: Path, run: dict[str, Any], outputs: list[str]) -> bool:
    if not (folder / RUN_FILE).exists():
        for name in outputs:
            if (folder / name).exists():
                raise UserError(f"{folder} already holds {name}, from an unknown run. Choose another folder.")
        return False
    owner = read_run(folder)
    if owner["kind"] != run["kind"]:
        raise UserError(f"{folder} belongs to a {owner['kind']} run. Choose another folder.")
    difference = next(_differences(owner["identity"], run["identity"], ""), None)
    if difference:
        raise UserError(
            f"{folder} belongs to another config ({difference}). Choose another folder, or delete that one."
        )
    return True


def _differences(there: Any, here: Any, key: str) -> Iterator[str]:
    if isinstance(there, dict) and isinstance(here, dict):
        for name in {**there, **here}:
            yield from _differences(there.get(name), here.get(name), f"{key}.{name}" if key else name)
    elif there != here:
        yield f"{key} is {json.dumps(there)[:80]} there and {json.dumps(here)[:80]} here"
