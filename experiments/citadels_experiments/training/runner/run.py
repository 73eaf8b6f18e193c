"""A training run in its folder: resuming, checkpoints, evaluations and stopping."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from citadels_agents.model_files import MODEL_FILE
from citadels_experiments.errors import UserError
from citadels_experiments.runs import Run
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.output_folder import identity_of
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.first_model import device_for
from citadels_experiments.training.processes import Membership, Processes, join_processes
from citadels_experiments.training.runner.checkpoints import (
    CHECKPOINT_FILE,
    CHECKPOINT_FORMAT,
    read_checkpoint,
    samples_of,
)
from citadels_experiments.training.runner.curves import NASH_CONV, WIN_RATE, Curves, curves_in
from citadels_experiments.training.runner.exact import can_be_exact, nash_conv_of
from citadels_experiments.training.runner.opening import open_opponent, open_trainer
from citadels_experiments.training.runner.stopping import CutShort, StopRequest, stop_requests
from citadels_experiments.training.trainer import DivergedError, Trainer

KEPT_MODELS, FIRST_STAGE = "models", "first_stage"  # folders
GRACE_SECONDS = 5.0  # that an update may still take after a request to stop


def train(config: TrainConfig, out: str | os.PathLike[str], quiet: bool = False) -> Trainer:
    """Train into the folder `out`, going on from its checkpoint if it has one, and return the finished trainer.

    Ctrl-C or SIGTERM saves within seconds, and raises KeyboardInterrupt.
    """
    with Run(out, "training", progress=not quiet) as run:
        return train_in(run, config)


def train_in(run: Run, config: TrainConfig, member: Membership | None = None) -> Trainer:
    """As `train`, for a caller that goes on using the run's folder and inputs. It claims the folder."""
    config, member = config.for_folder(run.folder.path), member or Membership.from_torchrun()
    with join_processes(device_for(config, member.local_rank), member) as processes:
        return _train(run, config, processes)


def _open(run: Run, config: TrainConfig, processes: Processes) -> tuple[Trainer, "_Steps"]:
    """The bots are made before the folder is claimed, so that a mistake in the config leaves nothing behind."""
    if config.first_stage is None:
        trainer = open_trainer(config, run.inputs, processes)
        steps = _Steps(trainer, run)
        _claim(run, trainer.config, processes)
        return trainer, steps
    for stage in config.stages():
        _Steps(open_trainer(stage, run.inputs, processes), run)
    _claim(run, config, processes)
    with Run(run.folder.path / FIRST_STAGE, run.kind, progress=run.progress.shown) as first:
        run.progress.say(f"The first stage is in {first.folder.path}.")
        _train(first, config.earlier_stage(), processes)
    processes.gather(None)  # The others wait here until its model is written.
    trainer = open_trainer(config.model_copy(update={"start_from": str(first.folder.path)}), run.inputs, processes)
    trainer.config = trainer.config.model_copy(update={"start_from": None})  # so that the folder can be moved
    return trainer, _Steps(trainer, run)


def _claim(run: Run, config: TrainConfig, processes: Processes) -> None:
    if processes.leads:
        identity = config.identity() | config.model_identity() | _first_length(config, run.folder.path)
        run.claim(identity, [MODEL_FILE, CHECKPOINT_FILE])


def _train(run: Run, config: TrainConfig, processes: Processes) -> Trainer:
    trainer, steps = _open(run, config, processes)
    with ExitStack() as stack:
        opening = steps.resume()
        if processes.leads:
            # TensorBoard drops the later events, which a killed run may have left.
            writer = SummaryWriter(str(run.folder.path), purge_step=trainer.samples + 1, flush_secs=10)
            steps.writer = stack.enter_context(closing(writer))
            run.progress.start("Training", config.samples, trainer.samples, stdout=True)
            run.progress.say(opening)
        stop = stack.enter_context(stop_requests())

        try:
            while steps.owed or not trainer.finished:
                if steps.owed:
                    steps.evaluate(stop)
                else:
                    steps.update(stop)
                if any(processes.gather(stop.requested)) and (steps.owed or not trainer.finished):
                    steps.save()
                    raise CutShort
        except CutShort:
            if processes.leads:
                run.progress.say(f"Stopped and saved at {steps.saved:,} samples. The same command resumes the run.")
            raise KeyboardInterrupt from None
    return trainer


class _Steps:
    """The steps of `train`. Every process takes them, and the first one shows the progress and writes the files."""

    def __init__(self, trainer: Trainer, run: Run) -> None:
        config = trainer.config
        self._trainer, self._run, self._folder, self._config = trainer, run, run.folder.path, config
        judges = config.evaluation.opponents
        self._judges = {name: trainer.opponents.get(name) or open_opponent(config, name, Inputs()) for name in judges}
        self._evaluations = [*self._judges] + [NASH_CONV] * can_be_exact(trainer)
        networks = {name: config.bot(name).network for name in [*config.trained_with(), *judges]}
        self._made_by = provenance("torch") | {"networks": {name: each for name, each in networks.items() if each}}
        self._is_slow = False  # whether the latest update took longer than the grace
        self.writer: SummaryWriter | None = None
        self._curves: Curves = {}
        self.saved = 0  # the samples in the checkpoint
        self.owed: Sequence[str] = ()  # the evaluations that the present weights still lack

    def resume(self) -> str:
        """Load the checkpoint if there is one, and return a sentence on how the run begins."""
        trainer, config, processes = self._trainer, self._config, self._trainer.processes
        path, plan = self._folder / CHECKPOINT_FILE, f"{config.samples:,} samples on {processes.device}"
        plan += f" in {processes.count} processes." if processes.count > 1 else "."
        found = processes.gather(path.exists())  # the others also wait here until the folder is claimed
        if not any(found):
            if any(processes.gather((model := self._folder / MODEL_FILE).exists())):
                raise UserError(
                    f"{path} is missing, so this run cannot go on, and starting again would replace {model}. Put the "
                    f"checkpoint back, or train on in another folder with `start_from: {self._folder}`"
                )
            brought = f" start_from gives `network: {config.network}` and `encoding: {config.encoding}`."
            return f"Training for {plan}" + (brought if config.start_from else "")
        if not all(found):
            raise UserError(f"only some of the processes can see {path}; to resume, all of them need that folder")
        header, state = read_checkpoint(path, config)
        self._run.resume_inputs(header.get("inputs", {}), "a checkpoint")
        try:
            trainer.restore(state)
        except (KeyError, RuntimeError, ValueError) as error:
            raise UserError(f"{path} does not fit this run's network: {error}") from error
        self.saved, self._curves = trainer.samples, curves_in(header, self._folder)
        if processes.leads and samples_of(self._folder / MODEL_FILE) < self.saved:
            trainer.model.save(self._folder / MODEL_FILE, **self._origin() | {"config": header["config"]})
        self.owed = [name for name in self._evaluations if name in header.get("owed_evaluations", ())]
        if trainer.finished:
            return "This run is trained, and still to be evaluated." if self.owed else "This run is already finished."
        return f"Resuming at {self.saved:,} of {plan}"

    def update(self, stop: StopRequest) -> None:
        """One update, and the files that are due after it."""
        trainer, config = self._trainer, self._config
        try:
            measures = self._update_or_stop(stop)
        except DivergedError as error:
            kept = (
                f"The checkpoint at {self.saved:,} samples is kept" if self.saved else "No checkpoint had been written"
            )
            raise DivergedError(f"{error}. {kept}. A lower learning_rate may help.") from None
        self._run.inputs.require_unchanged()
        if trainer.finished or trainer.just_passed(config.evaluation.every):
            self.owed = self._evaluations
        if self.writer:
            for tag, value in measures.items():
                self.writer.add_scalar(tag, value, trainer.samples)
            self._run.progress.update(trainer.samples, f"{measures['speed/samples_per_second']:,.0f} samples/s")
            if config.keep_every and trainer.just_passed(config.keep_every):
                trainer.model.save(self._folder / KEPT_MODELS / f"{trainer.samples}.safetensors", **self._origin())
        if trainer.finished or trainer.just_passed(config.checkpoint_every):
            self.save()

    def evaluate(self, stop: StopRequest) -> None:
        """The evaluations that are owed. A request to stop ends them at once, and leaves the rest owed."""
        trainer = self._trainer
        with suppress(CutShort):
            while self.writer and self.owed:
                with stop.within(0):
                    tag, value, words = self._measure(self.owed[0])
                self.writer.add_scalar(tag, value, trainer.samples)
                self._curves.setdefault(tag, []).append((trainer.samples, value))
                self._run.progress.say(f"{trainer.samples:>13,} samples: {words}")
                self.owed = self.owed[1:]
        self.owed = trainer.processes.gather(self.owed)[0]
        if self.saved == trainer.samples and not self.owed:  # that checkpoint still lists them
            self.save()

    def save(self) -> None:
        self._write(self._trainer.snapshot())

    def _measure(self, name: str) -> tuple[str, float, str]:
        """The tag, the value, and that in words."""
        if name == NASH_CONV:
            return name, (value := nash_conv_of(self._trainer)), f"NashConv {value:.4f} (exact; 0 is an equilibrium)"
        result = self._trainer.evaluate(self._judges[name], self._config.evaluation.games)
        return WIN_RATE + name, result.win_rate, f"against {name}, wins {result}"

    def _update_or_stop(self, stop: StopRequest) -> dict[str, float]:
        """A slow update is given up, for the state from before it. Several processes can only stop between updates."""
        trainer, started = self._trainer, time.monotonic()
        can_give_up = trainer.processes.count == 1 and (self._is_slow or self.saved == trainer.samples)
        before = trainer.snapshot() if can_give_up and self.saved != trainer.samples else None
        try:
            with stop.within(GRACE_SECONDS if can_give_up else None):
                measures = trainer.update()
        except CutShort:
            if before is not None:
                trainer.restore(before)
                self._write(before)
            raise
        self._is_slow = time.monotonic() - started > GRACE_SECONDS
        return measures

    def _write(self, state: Mapping[str, np.ndarray]) -> None:
        trainer = self._trainer
        if self.writer:
            self.writer.flush()  # so that a kill leaves no gap in the curves
            # The model goes last, so a kill never leaves one without a checkpoint. `resume` brings it up to date.
            header = {"inputs": self._run.inputs.as_dict(), "owed_evaluations": self.owed, "curves": self._curves}
            CHECKPOINT_FORMAT.write(self._folder / CHECKPOINT_FILE, self._origin() | header, state)
            trainer.model.save(self._folder / MODEL_FILE, **self._origin())
        self.saved = trainer.samples

    def _origin(self) -> dict[str, Any]:
        return {**self._made_by, "config": self._config.model_dump(mode="json"), "samples": self._trainer.samples}


def _first_length(config: TrainConfig, folder: Path) -> dict[str, int]:
    """A run that is extended keeps its folder, which is bound to the length that it began with."""
    samples = (identity_of(folder) or {}).get("samples")
    return {"samples": min(samples, config.samples)} if isinstance(samples, int) else {}
