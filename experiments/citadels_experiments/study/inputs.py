"""What a study's runs and opponents read, found by making them. That also shows the mistakes that no schema can."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from citadels_agents.specs import BotSpec
from citadels_env.common.files import file_digest
from citadels_experiments.errors import users_mistake
from citadels_experiments.referee.hosting import open_bot
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.runs.inputs import FILE, Inputs
from citadels_experiments.study.plan import StudyPlan, Trial
from citadels_experiments.study.records import RunRecord
from citadels_experiments.training import TrainConfig, runner


def training_inputs(config: TrainConfig) -> Inputs:
    inputs = Inputs()
    runner.open_trainer(config, inputs)
    for name in config.evaluation.opponents:
        with users_mistake("evaluation.opponents"):
            runner.open_opponent(config, name, inputs)
    return inputs


def open_opponent(bot: BotSpec, limits: Limits, inputs: Inputs) -> Any:
    """Its inputs go by its description, since its name in the study may change."""
    return open_bot(replace(bot, name=str(bot)), limits, inputs, for_loop=True)


@dataclass(frozen=True)
class StudyInputs:
    settings: dict[str, Inputs]  # by label
    opponents: dict[str, Inputs]  # by description

    @classmethod
    def of(cls, plan: StudyPlan, elsewhere: bool) -> Self:
        """Raises a UserError that names the key at fault. Runs `elsewhere` may have devices that are not here."""
        found = cls({}, {str(bot): Inputs() for bot in plan.opponents})
        for bot in plan.opponents:
            with users_mistake(f"opponents: {bot.name}"):
                open_opponent(bot, plan.config.limits, found.opponents[str(bot)])
        for setting in plan.settings:
            config = setting.config.model_copy(update={"device": "cpu"}) if elsewhere else setting.config
            with users_mistake(f"the setting {setting.label!r}"):
                found.settings[setting.label] = training_inputs(config)
        return found

    def take_in(self, run: Trial, record: RunRecord, study: Path) -> None:
        """Refuse a record that was made with other content than today's, or than that of the other runs."""
        stored = [(self.settings[run.setting.label], record.inputs)]
        stored += [(self.opponents[t.opponent], t.inputs) for t in record.tests if t.opponent in self.opponents]
        for inputs, data in stored:
            saved = Inputs.from_dict(data)
            # A module that a bot imports only as it plays has not been seen yet.
            unseen = [name.removeprefix(FILE) for name in saved.files.keys() - inputs.files if name.startswith(FILE)]
            inputs.add({FILE + path: file_digest(Path(path)) for path in unseen if os.path.isfile(path)})
            inputs.resume(saved, study, "runs")
