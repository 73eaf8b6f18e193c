"""Run a study: hand out the runs that are not done, and write the results once all are in."""

import copy
import os
import queue
import uuid
from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from citadels_env.common.files import user_path, write_atomic, write_json
from citadels_experiments.config_files import read_config
from citadels_experiments.errors import users_mistake
from citadels_experiments.runs.output_folder import claim_folder
from citadels_experiments.study.config import StudyConfig
from citadels_experiments.study.inputs import StudyInputs
from citadels_experiments.study.plan import RUNS, Run, StudyPlan, make_plan
from citadels_experiments.study.progress import StudyProgress, study_progress
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.report import render_report
from citadels_experiments.study.results import StudyResults
from citadels_experiments.study.summary import summarise
from citadels_experiments.study.tasks import StudyTask, TaskOutcome, pack, unpack, work_on
from citadels_experiments.tournament.executors import Workers, cluster_workers, local_workers
from citadels_experiments.tournament.results import REPORT, SUMMARY

_MARKER = ".attempt"
_POLL_SECONDS = 1.0


def run_study(
    config: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    overrides: Iterable[str] = (),
    progress: bool = False,
) -> StudyResults:
    """Train and test every setting with every seed, in the folder `out`. Runs that are there are resumed or reused.

    `config` is a file, the name of a shipped config, or the same content as a mapping. `scheduler` is the address of a
    Dask cluster to use in place of local `workers`. A run that fails is left out, and listed in `failures`.
    """
    out = user_path(out)
    settings, source = read_config(config, StudyConfig, overrides)
    with users_mistake(source):
        study = _Study(make_plan(settings.for_folder(out)), out, on_cluster=bool(scheduler))
    with (
        cluster_workers(scheduler, study.id) if scheduler else local_workers(workers, study.id) as pool,
        claim_folder(out, "study", study.plan.identity(), [SUMMARY, REPORT, RUNS]),
    ):
        study.work(pool, progress)
        study.finish()
    return StudyResults(out)


class _Study:
    def __init__(self, plan: StudyPlan, out: Path, on_cluster: bool) -> None:
        self.plan, self.out, self.on_cluster, self.id = plan, out.absolute(), on_cluster, uuid.uuid4().hex
        self.runs = plan.runs(self.out)
        self.inputs = StudyInputs.of(plan, elsewhere=on_cluster)
        self.failures: dict[Path, str] = {}

    def work(self, workers: Workers, shown: bool) -> None:
        waiting = deque(run for run in self.runs if self._win_rates(run) is None)
        write_atomic(self.out / _MARKER, self.id)
        running: dict[Future[TaskOutcome], Run] = {}
        ended: queue.SimpleQueue[Future[TaskOutcome]] = queue.SimpleQueue()
        with study_progress(self.runs, waiting, shown) as progress:
            while waiting or running:
                while waiting and len(running) < max(workers.size(), 1):
                    future = workers.executor.submit(work_on, self._task(waiting[0]))
                    running[future] = waiting.popleft()
                    future.add_done_callback(ended.put)
                try:
                    future = ended.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    progress.look_at(running.values())
                else:
                    self._take(running.pop(future), future.result(), progress)

    def finish(self) -> None:
        records = {run.folder: RunRecord.read(run.folder) for run in self.runs if run.folder not in self.failures}
        summary = summarise(self.plan, self.out, self.runs, records, self.failures)
        write_atomic(self.out / REPORT, render_report(summary).encode(errors="replace"))
        write_json(self.out / SUMMARY, summary)

    def _win_rates(self, run: Run) -> dict[str, float] | None:
        """By opponent, if the run is done."""
        if not (record := RunRecord.read(run.folder)):
            return None
        self.inputs.take_in(run, record, self.out)
        tests = {bot.name: record.test(bot, self.plan.config.games) for bot in self.plan.opponents}
        return {name: test.win_rate for name, test in tests.items() if test} if all(tests.values()) else None

    def _task(self, run: Run) -> StudyTask:
        return StudyTask(
            attempt=self.id,
            marker=self.out / _MARKER,
            folder=run.folder,
            config=run.config,
            inputs=copy.deepcopy(self.inputs.settings[run.setting.label]),
            opponents=[(bot, copy.deepcopy(self.inputs.opponents[str(bot)])) for bot in self.plan.opponents],
            limits=self.plan.config.limits,
            games=self.plan.config.games,
            files=pack(run.folder) if self.on_cluster else {},
        )

    def _take(self, run: Run, outcome: TaskOutcome, progress: StudyProgress) -> None:
        unpack(outcome.files, run.folder)
        if outcome.failure is None and (win_rates := self._win_rates(run)):
            progress.finished(run, win_rates)
        else:
            self.failures[run.folder] = outcome.failure or "its record is gone"
            progress.failed(run, self.failures[run.folder])
