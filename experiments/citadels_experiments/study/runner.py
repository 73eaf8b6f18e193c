"""Run a study: hand out the runs that are not done, and write the results once all are in."""

import os
import queue
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from citadels_agents.model_files import MODEL_FILE
from citadels_env.common.files import write_atomic
from citadels_experiments.config_files import read_config
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.reports.page import render_html
from citadels_experiments.runs import Run
from citadels_experiments.runs.files import REPORT, SUMMARY
from citadels_experiments.runs.output_folder import RUN_FILE, read_run
from citadels_experiments.runs.run import Submitted
from citadels_experiments.runs.workers import check_processes
from citadels_experiments.study.config import StudyConfig
from citadels_experiments.study.inputs import StudyInputs
from citadels_experiments.study.plan import RUNS, StudyPlan, Trial, make_plan
from citadels_experiments.study.progress import StudyProgress
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.report import describe
from citadels_experiments.study.results import StudyResults
from citadels_experiments.study.summary import summarise
from citadels_experiments.study.tasks import MARKER, StudyTask, TaskOutcome, obstacle, pack, unpack, work_on
from citadels_experiments.study.trials import Recipe
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FILE, read_checkpoint, samples_of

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
    settings, source = read_config(config, StudyConfig, overrides, out)
    with Run(out, "study", workers=workers, scheduler=scheduler, progress=progress) as run:
        with users_mistake(source):
            study = _Study(make_plan(settings.for_folder(run.folder.path), run.folder.path), run)
        check_processes(min(workers, len(study.trials)), with_torch=True)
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
        waiting = deque(trial for trial in self.trials if not self._is_done(trial))
        if waiting:
            self._check_workers()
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
        summary = summarise(self.plan, self.out, self.trials, {f: RunRecord.load(f) for f in done}, self.failures)
        self.run.folder.write(REPORT, render_html(describe(summary)))
        self.run.folder.write_json(SUMMARY, summary)

    def _is_done(self, trial: Trial) -> bool:
        """A damaged file that cannot be made again is refused here, before it can cost the summary a run."""
        model, checkpoint = trial.folder / MODEL_FILE, trial.folder / CHECKPOINT_FILE
        has_weights = model.exists() or checkpoint.exists()  # A user may have deleted both, to save room.
        if self._win_rates(trial, RunRecord.read(trial.folder)) and (not has_weights or samples_of(model) >= 0):
            return True
        if (trial.folder / RUN_FILE).exists():
            read_run(trial.folder)
        if has_weights:
            read_checkpoint(checkpoint, trial.config)
        return False

    def _win_rates(self, trial: Trial, record: RunRecord | None) -> dict[str, float] | None:
        """By opponent, if the record has them all."""
        if not record:
            return None
        self.inputs.take_in(trial, record, self.out)
        tests = {bot.name: record.test(bot, self.plan.config.games) for bot in self.plan.opponents}
        return {name: test.win_rate for name, test in tests.items() if test} if all(tests.values()) else None

    def _check_workers(self) -> None:
        write_atomic(self.out / MARKER, self.run.id)
        obstacles = self.run.workers.ask_all(obstacle, self.out, self.run.id, self.inputs.needed_on_workers())
        if lines := [f"the worker {worker} {cause}" for worker, cause in obstacles.items() if cause]:
            raise UserError("\n".join([*lines, "Give it access, or take it out of the cluster."]))

    def _task(self, trial: Trial) -> StudyTask:
        recipe = Recipe(
            config=trial.config,
            inputs=self.inputs.settings[trial.setting.label].copy(),
            code=self.inputs.code[trial.setting.label],
            opponents=[(bot, self.inputs.opponents[str(bot)].copy()) for bot in self.plan.opponents],
            limits=self.plan.config.limits,
            games=self.plan.config.games,
        )
        return StudyTask(self.run.id, self.out, trial.folder, recipe, pack(trial.folder) if self.run.on_cluster else {})

    def _take(self, trial: Trial, outcome: TaskOutcome, progress: StudyProgress) -> None:
        unpack(outcome.files, trial.folder)
        record = None if outcome.failure else RunRecord.read(trial.folder)
        if record and (win_rates := self._win_rates(trial, record)):
            progress.finished(trial, win_rates, record.nash_conv)
        else:
            self.failures[trial.folder] = outcome.failure or "its record is gone"
            progress.failed(trial, self.failures[trial.folder])
