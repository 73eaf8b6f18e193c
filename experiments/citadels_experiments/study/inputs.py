"""What a study's runs and opponents read, found by making them. That also shows the mistakes that no schema can."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from citadels_agents.driving.user_code import SourceFile
from citadels_agents.specs import BotSpec
from citadels_experiments.errors import users_mistake
from citadels_experiments.referee.hosting import open_bot
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.study.plan import StudyPlan, Trial
from citadels_experiments.study.records import RunRecord
from citadels_experiments.training import TrainConfig, runner


def training_inputs(config: TrainConfig) -> Inputs:
    inputs = Inputs()
    for stage in config.stages():
        runner.open_trainer(stage, inputs)
        for name in stage.evaluation.opponents:
            with users_mistake("evaluation.opponents"):
                runner.open_opponent(stage, name, inputs)
    return inputs


def named_code(config: TrainConfig) -> dict[str, SourceFile]:
    """The files of the user's network, loss, algorithm and bots, by the name that the config uses."""
    specs = list[BotSpec]()
    for stage in config.stages():
        specs += [BotSpec.parse(part.type) for part in stage.own_code().values()]
        specs += map(stage.bot, [*stage.trained_with(), *stage.evaluation.opponents])
    return {spec.type.rpartition(":")[0]: SourceFile(spec.file, spec.code) for spec in specs if spec.file and spec.code}


def open_opponent(bot: BotSpec, limits: Limits, inputs: Inputs) -> Any:
    """Its inputs go by its description, since its name in the study may change."""
    return open_bot(replace(bot, name=str(bot)), limits, inputs, for_loop=True)


@dataclass(frozen=True)
class StudyInputs:
    settings: dict[str, Inputs]  # by label
    code: dict[str, dict[str, SourceFile]]  # likewise
    opponents: dict[str, Inputs]  # by description

    @classmethod
    def of(cls, plan: StudyPlan, elsewhere: bool) -> Self:
        """Raises a UserError that names the key at fault. Runs `elsewhere` may have devices that are not here."""
        found = cls({}, {}, {str(bot): Inputs() for bot in plan.opponents})
        for bot in plan.opponents:
            with users_mistake(f"opponents: {bot.name}"):
                open_opponent(bot, plan.config.limits, found.opponents[str(bot)])
        for setting in plan.settings:
            config = setting.config.model_copy(update={"device": "cpu"}) if elsewhere else setting.config
            with users_mistake(f"the setting {setting.label!r}"):
                found.settings[setting.label] = training_inputs(config)
                found.code[setting.label] = named_code(config)
        return found

    def needed_on_workers(self) -> list[str]:
        """The modules and data that users' code reads, but for the files that travel with a task."""
        carried = {source.file for code in self.code.values() for source in code.values()}
        return sorted({path for inputs in self.settings.values() for path in inputs.paths()} - carried)

    def take_in(self, trial: Trial, record: RunRecord, study: Path) -> None:
        """Refuse a record that was made with other content than today's, or than that of the other runs."""
        stored = [(self.settings[trial.setting.label], record.inputs)]
        stored += [(self.opponents[t.opponent], t.inputs) for t in record.tests if t.opponent in self.opponents]
        for inputs, data in stored:
            saved = Inputs.from_dict(data)
            inputs.add_files(saved.paths())  # A module that a bot imports only as it plays has not been seen yet.
            inputs.resume(saved, study, "runs")
