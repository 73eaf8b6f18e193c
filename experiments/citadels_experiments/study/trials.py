"""Train one run of a study and test it. This happens in a process of its own."""

import time
from dataclasses import dataclass
from pathlib import Path

from citadels_agents.driving import user_code
from citadels_agents.model_files import MODEL_FILE
from citadels_agents.ppo import load_agent
from citadels_agents.specs import BotSpec
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.runs import Run
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.solving import is_small, nash_conv
from citadels_experiments.study.devices import own_device
from citadels_experiments.study.inputs import open_opponent
from citadels_experiments.study.records import RunRecord, Test
from citadels_experiments.training import TrainConfig, Trainer
from citadels_experiments.training.runner import train_in
from citadels_experiments.training.runner.curves import NASH_CONV, WIN_RATE, read_curves
from citadels_experiments.training.trainer import Draw


@dataclass(frozen=True)
class Recipe:
    """All that a worker needs to make a run, on any machine."""

    config: TrainConfig
    inputs: Inputs  # as training must find them
    code: dict[str, user_code.SourceFile]  # the files that the config names, by the name that it uses
    opponents: list[tuple[BotSpec, Inputs]]
    limits: Limits
    games: int

    @property
    def runs_users_code(self) -> bool:
        return bool(self.code or self.inputs.paths()) or any(bot.is_users for bot, _ in self.opponents)


def train_and_test(recipe: Recipe, folder: Path) -> None:
    user_code.carried.update(recipe.code)
    with own_device(recipe.config.device) as device, Run(folder, "training") as run:
        run.inputs.update(recipe.inputs)
        _require_unchanged(run.inputs, recipe.config)
        resumed, started = (folder / MODEL_FILE).exists(), time.process_time()
        trainer = train_in(run, recipe.config.model_copy(update={"device": device}))
        seconds = None if resumed else round(time.process_time() - started, 1)
        _require_unchanged(run.inputs, recipe.config)
        record = RunRecord.read(folder) or _new_record(trainer, run, seconds)
        record.write(folder)
        for bot, inputs in recipe.opponents:
            if not record.test(bot, recipe.games):
                record.tests.append(_test(trainer, bot, inputs, recipe))
                record.write(folder)


def _require_unchanged(inputs: Inputs, config: TrainConfig) -> None:
    """Training does not note the opponents of its evaluations, but a study's curves depend on them."""
    for name in config.evaluation.opponents:
        inputs.add(config.bot(name).fingerprints())
    inputs.add_files(inputs.paths())
    inputs.require_unchanged()


def _new_record(trainer: Trainer, run: Run, seconds: float | None) -> RunRecord:
    curves = read_curves(run.folder.path)
    return RunRecord(
        samples=trainer.samples,
        cpu_seconds=seconds,
        curves={tag.removeprefix(WIN_RATE): curve for tag, curve in curves.items() if tag.startswith(WIN_RATE)},
        nash_conv=_nash_conv(trainer, run.folder.path),
        nash_conv_curve=curves.get(NASH_CONV, []),
        tests=[],
        inputs=run.inputs.as_dict(),
        provenance=provenance("torch"),
    )


def _nash_conv(trainer: Trainer, folder: Path) -> float | None:
    """Of the saved model. Training's curve will not do, since a recurrent network has none."""
    table, *others = trainer.config.table_options()
    if others or not is_small(table):
        return None
    return nash_conv(load_agent(folder, type(trainer.model.network)), table)


def _test(trainer: Trainer, bot: BotSpec, inputs: Inputs, recipe: Recipe) -> Test:
    started = time.process_time()
    result = trainer.evaluate(open_opponent(bot, recipe.limits, inputs), recipe.games, Draw.FINAL_TEST)
    inputs.require_unchanged()
    return Test(
        opponent=str(bot),
        games=recipe.games,
        win_rate=result.win_rate,
        par=result.par,
        cpu_seconds=round(time.process_time() - started, 1),
        inputs=inputs.as_dict(),
    )
