"""What a tournament's config may say."""

import os
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from citadels_env.common.names import find_name, suggest
from citadels_experiments.config_files import Settings
from citadels_experiments.config_files.bots import AgentConfig, FolderConfig
from citadels_experiments.config_files.fields import Options, one_of
from citadels_experiments.config_files.sweeps import axes, check_sweep
from citadels_experiments.runs.output_folder import identity_of

MAX_NAME_LENGTH = 100


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("YAML reads this name as true or false; put it in quotes")
    return str(value) if isinstance(value, int | float) else value


def _checked_name(name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a bot's name must have 1 to {MAX_NAME_LENGTH} characters")
    return name


def _as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


Name = Annotated[str, BeforeValidator(_as_text), AfterValidator(_checked_name)]
Names = Annotated[Annotated[list[Name], Field(min_length=1)] | None, BeforeValidator(_as_list)]


class Sweep(Settings):
    """Lists of values to try, laid out like the keys that they replace."""

    game: Options = Field(default_factory=dict)
    agents: dict[Name, dict[str, Any]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _lists_only(self) -> Self:
        check_sweep({"game": self.game, "agents": self.agents})
        return self


class Sequential(Settings):
    """Stop once it is settled whether `a` wins more often than `b`."""

    a: Name
    b: Name
    margin: float = Field(0.02, gt=0, lt=1)
    alpha: float = Field(0.05, gt=0, lt=0.5)
    beta: float = Field(0.05, gt=0, lt=0.5)


class Budget(Settings):
    """The most that remote bots such as `llm` may use between them, over all attempts at the run."""

    calls: int | None = Field(default=None, ge=0)
    tokens: int | None = Field(default=None, ge=0)


class TournamentConfig(FolderConfig):
    """See docs/tournaments.md for what each key means."""

    version: int = 1
    title: Annotated[str, BeforeValidator(_as_text)] = "Citadels tournament"
    seed: int = Field(0, ge=0)
    games: int = Field(1000, ge=1, le=10**9)
    game: Options = Field(default_factory=dict)
    agents: dict[Name, AgentConfig] = Field(min_length=1)
    table: Names = None
    challenger: Names = None
    fields: Names = None
    cross_play: bool = False
    sweep: Sweep = Field(default_factory=Sweep)
    same_deals: bool | None = None  # if not given: true, but as it was for a tournament that is resumed
    sequential: Sequential | None = None
    on_fault: Annotated[str, one_of(("stop", "forfeit"), "value")] = "stop"
    budget: Budget = Field(default_factory=Budget)
    replays: int = Field(3, ge=0, le=100)
    timed_games: int = Field(0, ge=0, le=1000)
    shard_games: int | None = Field(None, ge=1, le=100_000)

    @property
    def one_among_many(self) -> bool:
        """Whether each matchup has one bot in one seat and another in all the rest."""
        return self.cross_play or bool(self.challenger)

    @property
    def swept_agents(self) -> dict[str, dict[str, Any]]:
        """`sweep.agents`, with each bot's name as `agents` spells it."""
        return {bot_named(name, self.agents): sweep for name, sweep in self.sweep.agents.items()}

    def for_folder(self, out: str | os.PathLike[str]) -> Self:
        """With `same_deals` filled in too. Before that key existed, each matchup had deals of its own."""
        same_deals = (identity := identity_of(out)) is None or "same_deals" in identity
        filled_in = {"same_deals": same_deals} if self.same_deals is None else {}
        return super().for_folder(out).model_copy(update=filled_in)

    def check_overrides(self, overrides: Iterable[str]) -> None:
        """Refuse a `--set` of something that the sweep then replaces."""
        swept = [path for path, _ in axes({"game": self.sweep.game, "agents": self.swept_agents})]
        for override in overrides:
            keys = tuple(key.strip() for key in override.partition("=")[0].split("."))
            if keys in swept:
                key = ".".join(keys)
                raise ValueError(f"{key} is swept, so setting it would change nothing. Set sweep.{key} to a list.")

    @field_validator("agents", mode="before")
    @classmethod
    def _types_as_names(cls, value: Any) -> Any:
        value = [value] if isinstance(value, str) else value
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            if len(set(value)) < len(value):
                raise ValueError("a bot is listed twice; to seat it twice, repeat its name in `table`")
            return {name: name for name in value}
        return value

    @field_validator("table", "challenger", "fields")
    @classmethod
    def _known_bots(cls, names: list[str] | None, info: ValidationInfo) -> list[str] | None:
        if names is None or "agents" not in info.data:
            return names
        return [bot_named(name, info.data["agents"]) for name in names]

    @field_validator("sweep")
    @classmethod
    def _sweeps_known_bots(cls, sweep: Sweep, info: ValidationInfo) -> Sweep:
        named = [bot_named(name, info.data.get("agents", [name])) for name in sweep.agents]
        for name, parameters in zip(named, sweep.agents.values(), strict=True):
            if named.count(name) > 1:
                raise ValueError(f"agents lists the bot {name!r} twice")
            if "type" in parameters:
                raise ValueError(f"the type of {name!r} cannot be swept; give each type its own entry in `agents`")
        return sweep

    @model_validator(mode="after")
    def _one_format(self) -> Self:
        if self.table and (self.challenger or self.fields):
            raise ValueError("give either `table` or `challenger` with `fields`, not both")
        if self.cross_play and (self.table or self.challenger):
            raise ValueError("cross_play: seats each bot against each other, so it takes no `table` or `challenger`")
        if self.fields and not self.challenger:
            raise ValueError("fields: these need a `challenger` to play against")
        return self


def bot_named(name: str, bots: Iterable[str]) -> str:
    """The bot with this name, or else the only one whose name differs from it just in case and spacing."""
    bots = list(bots)
    if (found := find_name(name, bots)) is None:
        raise ValueError(f"no bot is named {name!r}. {suggest(name, bots)}")
    return found
