"""One attempt at an experiment, from its start to its end or to Ctrl-C."""

import os
import uuid
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from citadels_env import ENV_VERSION
from citadels_experiments._support.signals import handling
from citadels_experiments.errors import RunError
from citadels_experiments.runs.files import RunFolder
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.journal import Journal
from citadels_experiments.runs.output_folder import claim_folder
from citadels_experiments.runs.progress import Progress
from citadels_experiments.runs.site import site_of
from citadels_experiments.runs.workers import open_workers

_TASKS_AHEAD = 3  # per worker

Result = TypeVar("Result")
Submitted = Future[tuple[Result, Inputs]]


class Run:
    """Owns a folder with its lock and checksums, the inputs that were read, a progress bar and workers.

    This experiment resumes after Ctrl-C or a kill, and runs on a Dask cluster if it is given a `scheduler`:

        with Run(out, "lengths", workers=4, progress=True) as run:
            run.claim({"seeds": seeds}, ["lengths.json"])
            run.progress.start("Games", len(seeds))
            games = run.map(play, {seed: seed for seed in seeds}, run.folder.journal("games.jsonl"))
            run.folder.write_json("lengths.json", {"rounds": [game["rounds"] for game in games]})

    No file is touched before `claim`, so make the bots first: a mistake in a config then leaves nothing behind.
    Inside the block, SIGTERM acts as Ctrl-C does. Leaving it ends the workers and every process that they started.
    """

    def __init__(
        self,
        out: str | os.PathLike[str],
        kind: str,
        *,
        workers: int = 1,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> None:
        self.folder, self.kind, self.id = RunFolder(out), kind, uuid.uuid4().hex
        self.inputs, self.progress = site_of(self.id).inputs, Progress(progress)
        self.on_cluster = bool(scheduler)
        self._opening = open_workers(workers, scheduler, self.id)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(handling("SIGTERM"))
            self._lock = stack.enter_context(ExitStack())  # held until the workers have ended
            self.workers = stack.enter_context(self._opening)
            stack.enter_context(self.progress)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def claim(self, identity: Mapping[str, Any], outputs: Iterable[str] = ()) -> bool:
        """Take the folder, and tell whether an earlier attempt began there. See `claim_folder`."""
        self.inputs.require_unchanged()
        resumed = self._lock.enter_context(claim_folder(self.folder.path, self.kind, identity, outputs))
        self.folder = RunFolder(self.folder.path)  # with all the checksums of whoever held it until now
        return resumed

    def resume_inputs(self, stored: Mapping[str, Any], results: str) -> None:
        """Refuse saved `results`, such as "games", unless the `inputs.as_dict()` stored with them still holds."""
        self.inputs.resume(Inputs.from_dict(stored), self.folder.path, results)

    @property
    def room(self) -> int:
        """How many tasks to have under way, so that no worker waits."""
        return _TASKS_AHEAD * self.workers.size()

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Submitted[Result]:
        """Start `function(*arguments)` on a worker. On a cluster, all of them are pickled."""
        return self.workers.executor.submit(_perform, self.id, ENV_VERSION, self.inputs.copy(), function, *arguments)

    def result(self, submitted: Submitted[Result]) -> Result:
        """Wait for a task, and refuse its result if an input has changed, here or on its worker."""
        result, inputs = submitted.result()
        self.inputs.update(inputs)
        self.inputs.require_unchanged()
        return result

    def map(
        self, function: Callable[[Any], Any], tasks: Mapping[Any, Any], journal: Journal | None = None
    ) -> Iterator[Any]:
        """Yield `function(task)` for each task in order, and count each on the progress bar.

        With a `journal`, the function returns a dict of JSON data. That is saved under the task's key, a number or
        text, and a later attempt reads it from there.
        """
        waiting = deque(tasks)
        started: deque[tuple[Hashable, Any]] = deque()
        while waiting or started:
            for _ in range(min(self.room - len(started), len(waiting))):
                key = waiting.popleft()
                started.append((key, (journal and journal.find(key)) or self.submit(function, tasks[key])))
            key, result = started.popleft()
            if not isinstance(result, Future):
                self.resume_inputs(result.get("inputs", {}), "results")
            else:
                result = self.result(result)
                if journal:
                    journal.append({journal.key: key, **result, "inputs": self.inputs.as_dict()})
            self.progress.advance()
            yield result


def _perform(
    run: str, env_version: int, inputs: Inputs, function: Callable[..., Result], *arguments: Any
) -> tuple[Result, Inputs]:
    if env_version != ENV_VERSION:
        raise RunError(f"a worker has version {ENV_VERSION} of the environment; install the same one everywhere")
    site = site_of(run)
    site.inputs.update(inputs)
    return function(*arguments), site.inputs.copy()
