"""Expand a study's config into settings and runs, and find its mistakes before any run starts."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from citadels_agents.specs import BotSpec, type_name
from citadels_env import ENV_VERSION
from citadels_env.common.overrides import laid_over
from citadels_experiments.config_files import SHIPPED_CONFIGS, check_config, find_config, read_mapping
from citadels_experiments.config_files.sweeps import axes, sweep_label, sweep_points
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.reports.numbers import Json
from citadels_experiments.study.config import MAX_SETTINGS, StudyConfig
from citadels_experiments.training import TrainConfig

RUNS = "runs"
# These may change when a study is resumed.
_NOT_IDENTITY = {"version", "seed", "device", "checkpoint_every", "move_seconds", "start_seconds"}


@dataclass(frozen=True)
class Setting:
    label: str
    changes: Json  # what its variant and the sweep lay over the common config
    config: TrainConfig

    @property
    def digest(self) -> str:
        """The same for settings that train alike. A key that a later release adds leaves it as it is."""
        given = self.config.model_dump(mode="json", exclude=_NOT_IDENTITY, exclude_defaults=True)
        return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:10]

    def folder_in(self, study: Path) -> Path:
        """Found by its digest, so that a setting keeps its runs when it is renamed or the sweep grows."""
        words = re.sub(r"[^a-z0-9_.]+", "-", self.label.lower())[:60].strip("-.")
        new = study / RUNS / f"{words or 'setting'}-{self.digest}"
        return min(new.parent.glob(f"*-{self.digest}"), default=new)


@dataclass(frozen=True)
class Trial:
    """One run of a study: a setting with a seed."""

    setting: Setting
    seed: int
    folder: Path

    def __str__(self) -> str:
        return f"{self.setting.label}, seed {self.seed}"

    @property
    def config(self) -> TrainConfig:
        return self.setting.config.model_copy(update={"seed": self.seed})


@dataclass(frozen=True)
class StudyPlan:
    config: StudyConfig
    common: Json  # `train` with `set` laid over it
    settings: list[Setting]
    opponents: list[BotSpec]

    def runs(self, study: Path) -> list[Trial]:
        """Seed by seed, so that an unfinished study has runs of every setting."""
        folders = [(setting, setting.folder_in(study)) for setting in self.settings]
        return [
            Trial(setting, seed, folder / f"seed-{seed}") for seed in self.config.seeds for setting, folder in folders
        ]

    def identity(self) -> Json:
        """What a folder is bound to. Settings, seeds, opponents and games may change, since runs are kept apart."""
        train = {key: value for key, value in self.common.items() if key not in _NOT_IDENTITY}
        train = json.loads(json.dumps(train, default=type_name))
        return {"env_version": ENV_VERSION, "train": train, **self.config.model_identity()}

    def resolved_config(self) -> Json:
        """The config as JSON data that needs no training config beside it."""
        opponents = {bot.name: str(bot) for bot in self.opponents}
        given = self.config.model_dump(exclude={"train", "set", "opponents"})
        return {**given, "train": self.common, "opponents": opponents}


def make_plan(config: StudyConfig, out: Path | None = None) -> StudyPlan:
    """Raises a UserError that names the key at fault."""
    with users_mistake("train"):
        base, folder = _training_config(config, out)
    _refuse_swept(config)
    common = laid_over(base, config.set)
    settings: dict[str, Setting] = {}
    for label, changes, layers in _points(config, common):
        checked = _checked([("train", base), ("set", common), *layers], folder)
        pinned = checked.model_copy(update={"default_model": checked.default_model or config.shipped_model})
        setting = Setting(label, changes, pinned)
        if twin := settings.get(setting.digest):
            raise UserError(f"{layers[-1][0]}: trains just as {twin.label!r} does")
        if len(settings) == MAX_SETTINGS:
            raise UserError(f"sweep: with the variants, makes more than the limit of {MAX_SETTINGS} settings")
        settings[setting.digest] = setting
    opponents = []
    for name, bot in config.opponents.items():
        with users_mistake(f"opponents: {name}"):
            opponents.append(BotSpec.parse(bot, name=name, folder=config.folder, default_model=config.shipped_model))
    return StudyPlan(config, common, list(settings.values()), opponents)


def _refuse_swept(config: StudyConfig) -> None:
    """A value that the sweep replaces would do nothing."""
    swept = {path for path, values in axes(config.sweep) if not any(isinstance(each, Mapping) for each in values)}
    for key, changes in [("set", config.set), *((f"variants.{name}", each) for name, each in config.variants.items())]:
        for path, _ in axes(changes):
            if path in swept:
                raise UserError(f"{key}: {'.'.join(path)} is swept too, so this value would never be used")


def _training_config(config: StudyConfig, out: Path | None) -> tuple[Json, Path]:
    """Its content, and the folder that its paths start from."""
    if isinstance(config.train, Mapping):
        return dict(config.train), config.folder
    beside = config.folder / Path(config.train).expanduser()
    path = find_config(beside if beside.is_file() else config.train, TrainConfig, out).absolute()
    return read_mapping(path), config.folder if SHIPPED_CONFIGS in path.parents else path.parent


def _points(config: StudyConfig, common: Json) -> Iterator[tuple[str, Json, list[tuple[str, Json]]]]:
    """Each setting's label and changes, and the training config after each key of the study that shapes it."""
    for name, variant in (config.variants or {"": {}}).items():
        varied = laid_over(common, variant)
        points = (sweep_points(start, config.sweep, MAX_SETTINGS) for start in (variant, varied))
        for (swept, changes), (_, data) in zip(*points, strict=True):
            label = ", ".join(filter(None, [name, sweep_label(swept)])) or "base"
            layers = [(f"variants.{name}", varied)] if name else []
            yield label, changes, layers + ([(f"sweep ({label})", data)] if swept else [])


def _checked(layers: list[tuple[str, Json]], folder: Path) -> TrainConfig:
    """The last layer as a config. A problem is laid at the door of the first layer that has it."""
    try:
        return check_config(layers[-1][1], TrainConfig, "", folder)
    except UserError as error:
        earlier = [(key, _problems(data, folder)) for key, data in layers]
        lines = [next(key for key, found in earlier if line in found) + line for line in str(error).splitlines()]
        raise UserError("\n".join(lines)) from None


def _problems(data: Json, folder: Path) -> list[str]:
    try:
        check_config(data, TrainConfig, "", folder)
    except UserError as error:
        return str(error).splitlines()
    return []
