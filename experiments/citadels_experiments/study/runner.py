"""Run a study: hand out the runs that are not done, and write the results once all are in."""

import os
import queue
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from citadels_env.common.files import write_atomic
from citadels_experiments.config_files import read_config
from citadels_experiments.errors import users_mistake
from citadels_experiments.runs import Run
from citadels_experiments.runs.files import REPORT, SUMMARY
from citadels_experiments.runs.run import Submitted
from citadels_experiments.study.config import StudyConfig
from citadels_experiments.study.inputs import StudyInputs
from citadels_experiments.study.plan import RUNS, StudyPlan, Trial, make_plan
from citadels_experiments.study.progress import StudyProgress
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.report import render_report
from citadels_experiments.study.results import StudyResults
from citadels_experiments.study.summary import summarise
from citadels_experiments.study.tasks import StudyTask, TaskOutcome, pack, unpack, work_on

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
    settings, source = read_config(config, StudyConfig, overrides)
    with Run(out, "study", workers=workers, scheduler=scheduler, progress=progress) as run:
        with users_mistake(source):
            study = _Study(make_plan(settings.for_folder(run.folder.path)), run)
        run.claim(study.plan.identity(), [SUMMARY, REPORT, RUNS])
        study.work()
        study.finish()
    return StudyResults(out)


class _Study:
    def __init__(self, plan: StudyPlan, run: Run) -> None:
        self.plan, self.run, self.out = plan, run, run.folder.path.absolute()
        self.trials = plan.runs(self.out)
        self.inputs = StudyInputs.of(plan, elsewhere=run.on_cluster)
        self.failures: dict[Path, str] = {}

    def work(self) -> None:
        waiting = deque(trial for trial in self.trials if self._win_rates(trial) is None)
        write_atomic(self.out / _MARKER, self.run.id)
        running: dict[Submitted[TaskOutcome], Trial] = {}
        ended: queue.SimpleQueue[Submitted[TaskOutcome]] = queue.SimpleQueue()
        progress = StudyProgress(self.run.progress, self.trials, waiting)
        while waiting or running:
            while waiting and len(running) < self.run.workers.size():
                task = self.run.submit(work_on, self._task(waiting[0]))
                running[task] = waiting.popleft()
                task.add_done_callback(ended.put)
            try:
                task = ended.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                progress.look_at(running.values())
            else:
                self._take(running.pop(task), self.run.result(task), progress)

    def finish(self) -> None:
        done = [trial.folder for trial in self.trials if trial.folder not in self.failures]
        summary = summarise(self.plan, self.out, self.trials, {f: RunRecord.read(f) for f in done}, self.failures)
        self.run.folder.write(REPORT, render_report(summary))
        self.run.folder.write_json(SUMMARY, summary)

    def _win_rates(self, trial: Trial) -> dict[str, float] | None:
        """By opponent, if the run is done."""
        if not (record := RunRecord.read(trial.folder)):
            return None
        self.inputs.take_in(trial, record, self.out)
        tests = {bot.name: record.test(bot, self.plan.config.games) for bot in self.plan.opponents}
        return {name: test.win_rate for name, test in tests.items() if test} if all(tests.values()) else None

    def _task(self, trial: Trial) -> StudyTask:
        return StudyTask(
            attempt=self.run.id,
            marker=self.out / _MARKER,
            folder=trial.folder,
            config=trial.config,
            inputs=self.inputs.settings[trial.setting.label].copy(),
            opponents=[(bot, self.inputs.opponents[str(bot)].copy()) for bot in self.plan.opponents],
            limits=self.plan.config.limits,
            games=self.plan.config.games,
            files=pack(trial.folder) if self.run.on_cluster else {},
        )

    def _take(self, trial: Trial, outcome: TaskOutcome, progress: StudyProgress) -> None:
        unpack(outcome.files, trial.folder)
        if outcome.failure is None and (win_rates := self._win_rates(trial)):
            progress.finished(trial, win_rates)
        else:
            self.failures[trial.folder] = outcome.failure or "its record is gone"
            progress.failed(trial, self.failures[trial.folder])
