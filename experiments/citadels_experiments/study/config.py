"""What a study's config may say."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from citadels_agents.specs import BotSpec
from citadels_env.common.overrides import shown, with_value
from citadels_experiments.config_files.bots import FolderConfig
from citadels_experiments.config_files.sweeps import axes, check_sweep
from citadels_experiments.tournament.config import Name

MAX_SETTINGS = 100
MAX_SEEDS = 100
MAX_OPPONENTS = 20
MAX_GAMES = 10**7


def _checked_changes(changes: dict[str, Any]) -> dict[str, Any]:
    """`network.hidden: x` means `network: {hidden: x}`, as it does in `--set`."""
    if "seed" in changes:
        raise ValueError("'seed' cannot be changed here; list the seeds under `seeds`")
    nested = {key: value for key, value in changes.items() if "." not in key}
    for key in (key for key in changes if "." in key):
        path = tuple(part.strip() for part in key.split("."))
        if any(path[: len(given)] == given[: len(path)] for given, _ in axes(nested)):
            raise ValueError(f"{key} is given twice")
        nested = with_value(nested, path, changes[key])
    return nested


Changes = Annotated[
    dict[str, Any], BeforeValidator(lambda value: {} if value is None else value), AfterValidator(_checked_changes)
]


class StudyConfig(FolderConfig):
    """See docs/studies.md for what each key means."""

    version: int = 1
    title: Annotated[str, Field(coerce_numbers_to_str=True)] = "Citadels study"
    train: Any
    set: Changes = Field(default_factory=dict)
    variants: dict[Name, Changes] = Field(default_factory=dict, max_length=MAX_SETTINGS)
    sweep: Changes = Field(default_factory=dict)
    seeds: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field([1, 2, 3, 4, 5], min_length=1, max_length=MAX_SEEDS)
    opponents: dict[Name, Any] = Field(
        {"heuristic": "heuristic", "greedy": "greedy"}, min_length=1, max_length=MAX_OPPONENTS
    )
    games: int = Field(2000, ge=1, le=MAX_GAMES)

    @field_validator("train")
    @classmethod
    def _name_or_mapping(cls, value: Any) -> Any:
        if not isinstance(value, str | Path | Mapping):
            raise ValueError(f"should be a shipped config's name, a file, or keys and values, but found {shown(value)}")
        return value

    @field_validator("sweep")
    @classmethod
    def _lists_only(cls, sweep: dict[str, Any]) -> dict[str, Any]:
        check_sweep(sweep)
        return sweep

    @field_validator("seeds", mode="before")
    @classmethod
    def _not_a_count(cls, value: Any) -> Any:
        if type(value) is int:
            raise ValueError(f"{value} could be one seed or their number; write a list, as in [1, 2, 3]")
        return value

    @field_validator("seeds")
    @classmethod
    def _distinct_seeds(cls, seeds: list[int]) -> list[int]:
        _refuse_repeats(seeds)
        return seeds

    @field_validator("opponents", mode="before")
    @classmethod
    def _name_the_bots(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None or (isinstance(value, Mapping) and "type" not in value):
            return value
        bots = value if isinstance(value, list | tuple) else [value]
        folder = (info.context or {}).get("folder")
        names = [bot if isinstance(bot, str) else _name_of(BotSpec.parse(bot, folder=folder)) for bot in bots]
        _refuse_repeats(names)
        return dict(zip(names, bots, strict=True))


def _name_of(bot: BotSpec) -> str:
    values = {key: Path(value).name if key == "checkpoint" else value for key, value in bot.params.items()}
    return ",".join([bot.name, *(f"{key}={value}" for key, value in values.items())])


def _refuse_repeats(items: list[Any]) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise ValueError(f"{item!r} is listed twice")
