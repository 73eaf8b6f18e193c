"""The task of a study's worker, here or on a cluster: find a folder and a process for one run."""

import os
import tempfile
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from citadels_env.common.files import write_atomic
from citadels_experiments.errors import RunError, UserError
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.runs.files import CHECKSUMS
from citadels_experiments.runs.inputs import ChangedError
from citadels_experiments.runs.output_folder import RUN_FILE, exclusive
from citadels_experiments.study.records import RECORD_FILE
from citadels_experiments.study.trials import Recipe, train_and_test

MARKER = ".attempt"  # holds the id of the study's `Run`, so a worker that finds it there shares the folder

Files = dict[str, bytes]


@dataclass(frozen=True)
class StudyTask:
    attempt: str  # the id of the study's `Run`
    study: Path
    folder: Path
    recipe: Recipe
    files: Files  # the run so far, for a worker that does not share the folder


class TaskOutcome(NamedTuple):
    failure: str | None
    files: Files  # to be put in the run's folder


def obstacle(study: Path, attempt: str, needed: Sequence[str]) -> str | None:
    """Why this worker cannot take part, if it cannot. `needed` are the files that do not travel with a task."""
    try:
        if _shares(study, attempt):
            tempfile.TemporaryFile(dir=study).close()
    except OSError as error:
        return f"cannot read and write {study}: {error.strerror}"
    return next((f"cannot read {path}" for path in needed if not os.access(path, os.R_OK)), None)


def work_on(task: StudyTask) -> TaskOutcome:
    """A worker may have joined since the others were checked. If it cannot use the folder, it does without."""
    if not obstacle(task.study, task.attempt, []) and _shares(task.study, task.attempt):
        return TaskOutcome(_in_own_process(task, task.folder), {})
    with tempfile.TemporaryDirectory(prefix="citadels-run-") as scratch:
        folder = Path(scratch, task.folder.name)
        unpack(task.files, folder)
        return TaskOutcome(_in_own_process(task, folder), pack(folder))


def pack(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(files: Files, folder: Path) -> None:
    """The checksums and the folder's owner go first, and the record, which says that the run is whole, last."""
    for name in sorted(files, key=lambda name: (name not in (CHECKSUMS, RUN_FILE), name == RECORD_FILE, name)):
        write_atomic(folder / name, files[name])


def _shares(study: Path, attempt: str) -> bool:
    try:
        return (study / MARKER).read_text() == attempt
    except (FileNotFoundError, NotADirectoryError):
        return False


def _in_own_process(task: StudyTask, folder: Path) -> str | None:
    """Torch's random stream and threads belong to a whole process, and a crash must cost only one run.

    A user's code may keep state, so the process that ran it serves no other run.
    """
    try:
        return referees_of(task.attempt).call(_attempt, task.recipe, folder, reuse=not task.recipe.runs_users_code)
    except ChangedError:
        raise
    except (UserError, RunError) as error:
        return str(error)


def _attempt(recipe: Recipe, folder: Path) -> str | None:
    """The cause of a failure, if any. A changed input is raised, since it ends the study and not just one run."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # A worker of a study that was killed may still be at this run.
        with exclusive(folder.with_name(f".{folder.name}.lock"), busy=None):
            train_and_test(recipe, folder)
    except ChangedError:
        raise
    except (UserError, RunError, OSError) as error:
        return str(error)
    except (Exception, SystemExit) as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        return f"{traceback.format_exception_only(error)[-1].strip()}\n{frames}".rstrip()
    return None
