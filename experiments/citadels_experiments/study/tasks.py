"""The one task of a worker, here or on a cluster: train a run and test it."""

import tempfile
import time
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

from citadels_agents.model_files import MODEL_FILE
from citadels_agents.specs import BotSpec
from citadels_env.common.files import write_atomic
from citadels_experiments.errors import RunError, UserError
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.runs import Run
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.output_folder import RUN_FILE, exclusive
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.study.inputs import open_opponent, training_inputs
from citadels_experiments.study.records import RECORD_FILE, RunRecord, Test
from citadels_experiments.training import TrainConfig
from citadels_experiments.training.runner import train_in
from citadels_experiments.training.trainer import Draw

_WIN_RATE = "win_rate/"

Files = dict[str, bytes]


@dataclass(frozen=True)
class StudyTask:
    attempt: str  # an id for this process's attempt at the study
    marker: Path  # holds that id, so a worker that can read it shares the study's folder
    folder: Path
    config: TrainConfig
    inputs: Inputs  # as training must find them
    opponents: list[tuple[BotSpec, Inputs]]
    limits: Limits
    games: int
    files: Files  # the run so far, for a worker that does not share the folder


class TaskOutcome(NamedTuple):
    failure: str | None
    files: Files  # to be put in the run's folder


class _ChangedError(UserError):
    """An input has changed since the study began, which ends the study and not just one run."""


def work_on(task: StudyTask) -> TaskOutcome:
    if task.marker.is_file() and task.marker.read_text() == task.attempt:
        return TaskOutcome(_in_own_process(task), {})
    with tempfile.TemporaryDirectory(prefix="citadels-run-") as scratch:
        folder = Path(scratch, task.folder.name)
        unpack(task.files, folder)
        return TaskOutcome(_in_own_process(replace(task, folder=folder)), pack(folder))


def pack(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(files: Files, folder: Path) -> None:
    """The file that names the folder's owner goes first, and the record, which says that the run is whole, last."""
    for name in sorted(files, key=lambda name: (name != RUN_FILE, name == RECORD_FILE, name)):
        write_atomic(folder / name, files[name])


def _in_own_process(task: StudyTask) -> str | None:
    """Torch's random stream and threads belong to a whole process, and a crash must cost only one run."""
    try:
        failure, changed = referees_of(task.attempt).call(_attempt, replace(task, files={}))
    except (UserError, RunError) as error:
        return str(error)
    if changed:
        raise UserError(failure)
    return failure


def _attempt(task: StudyTask) -> tuple[str | None, bool]:
    """The cause of a failure, if any, and whether that is a changed input."""
    try:
        task.folder.parent.mkdir(parents=True, exist_ok=True)
        # A worker of a study that was killed may still be at this run.
        with exclusive(task.folder.with_name(f".{task.folder.name}.lock"), busy=None):
            _train_and_test(task)
    except (UserError, RunError, OSError) as error:
        return str(error), isinstance(error, _ChangedError)
    except (Exception, SystemExit) as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        return f"{traceback.format_exception_only(error)[-1].strip()}\n{frames}".rstrip(), False
    return None, False


def _train_and_test(task: StudyTask) -> None:
    _require_unchanged(task.inputs, training_inputs(task.config))
    resumed, started = (task.folder / MODEL_FILE).exists(), time.process_time()
    with Run(task.folder, "training") as run:
        trainer = train_in(run, task.config)
    seconds = None if resumed else round(time.process_time() - started, 1)
    _require_unchanged(task.inputs, run.inputs)
    record = RunRecord.read(task.folder) or RunRecord(
        samples=trainer.samples,
        cpu_seconds=seconds,
        curves=_curves(task.folder),
        tests=[],
        inputs=task.inputs.as_dict(),
        provenance=provenance("torch"),
    )
    record.write(task.folder)
    for bot, inputs in task.opponents:
        if not record.test(bot, task.games):
            started = time.process_time()
            result = trainer.evaluate(open_opponent(bot, task.limits, inputs), task.games, Draw.FINAL_TEST)
            _require_unchanged(inputs)
            figures = {"games": task.games, "win_rate": result.win_rate, "par": result.par}
            figures["cpu_seconds"] = round(time.process_time() - started, 1)
            record.tests.append(Test.model_validate({"opponent": str(bot), **figures, "inputs": inputs.as_dict()}))
            record.write(task.folder)


def _require_unchanged(inputs: Inputs, now: Inputs | None = None) -> None:
    inputs.update(now or Inputs())
    try:
        inputs.require_unchanged()
    except UserError as error:
        raise _ChangedError(str(error)) from None


def _curves(folder: Path) -> dict[str, list[tuple[int, float]]]:
    events = EventAccumulator(str(folder), size_guidance={SCALARS: 0}).Reload()
    return {
        tag.removeprefix(_WIN_RATE): sorted({e.step: round(e.value, 6) for e in events.Scalars(tag)}.items())
        for tag in sorted(events.Tags()[SCALARS])
        if tag.startswith(_WIN_RATE)
    }
