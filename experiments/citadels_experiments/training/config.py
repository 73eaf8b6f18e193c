"""The settings of a training run. A sample is one decision, with at least two choices, by a learning seat."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from citadels_agents.driving.naming import BUILT_IN
from citadels_agents.networks.dense import MAX_LAYERS, MAX_WIDTH
from citadels_agents.specs import BotSpec, describe
from citadels_env import ACTIONS, Action, GameOptions
from citadels_env.common.names import letters, lookup, whole_number
from citadels_env.common.overrides import laid_over
from citadels_env.common.rewards import REWARDS
from citadels_env.observations import ENCODINGS
from citadels_experiments.config_files import Settings
from citadels_experiments.config_files.bots import AgentConfig, BotSettings
from citadels_experiments.config_files.fields import Options, one_of
from citadels_experiments.errors import users_mistake

SELF, PAST = "self", "past"
MAX_SAMPLES, MAX_ROLLOUT, MAX_ENVS, MAX_GAMES = 10**13, 50_000_000, 200_000, 10_000_000
# Earlier releases' folders lack these keys, so at their defaults they are left out of a run's identity.
_LATER_KEYS = (
    "advantage_filter",
    "loss",
    "sequence",
    "algorithm",
    "entropy_for",
    "overlap",
    "momentum",
    "optimizer",
    "importance_sampling",
    "first_stage",
)
ALGORITHM_NAMES = ("ppo", "mmd", "rnad")
_SHARES = ("advantage_filter", "importance_sampling")
OPTIMIZERS = ("adam", "whitened")


Fraction = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(gt=0, le=1)]
Widths = Annotated[list[Annotated[int, Field(gt=0, le=MAX_WIDTH)]], Field(min_length=1, max_length=MAX_LAYERS)]


def verb_of(action: Action) -> str:
    """The first word of its name, such as "pick" or "build"."""
    return str(action).partition(" ")[0]


Verb = Annotated[str, one_of(sorted({verb_of(action) for action in ACTIONS}), "first word of an action")]


class Schedule(Settings):
    """A value that moves in a straight line over the run. A plain number stays constant."""

    start: NonNegativeFloat
    end: NonNegativeFloat

    @model_validator(mode="before")
    @classmethod
    def _constant(cls, value: Any) -> Any:
        return {"start": value, "end": value} if type(value) in (int, float) else value

    def at(self, progress: float) -> float:
        return self.start + (self.end - self.start) * progress

    @property
    def peak(self) -> float:
        return max(self.start, self.end)


class Component(Settings):
    """A network, an algorithm or a loss: its type, and any other keys as the parameters of that type."""

    model_config = ConfigDict(extra="allow")

    type: str

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {"type": value} if isinstance(value, str) else value

    @field_validator("type")
    @classmethod
    def _beside_config(cls, kind: str, info: ValidationInfo) -> str:
        folder = (info.context or {}).get("folder")
        is_beside = folder and ".py:" in kind and not _is_found(kind, None) and _is_found(kind, folder)
        return BotSpec.parse(kind, folder=folder).full_type if is_beside else kind

    def __str__(self) -> str:
        return "{" + ", ".join(f"{key}: {value}" for key, value in self) + "}"

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class Opponent(AgentConfig):
    """A bot. A file beside the config gets its whole path, since a run's config is stored and copied without that."""

    @classmethod
    def described(cls, bot: Any, folder: Path | None) -> dict[str, Any]:
        described = describe(bot, folder)
        kind, typed = described["type"], bot.get("type") if isinstance(bot, dict) else bot
        if kind in BUILT_IN and isinstance(typed, str) and letters(typed) == kind:
            described["type"] = typed  # a run's identity holds the name as it was spelt
        if folder is None:
            return described
        if isinstance(kind, str) and ":" in kind and not _is_found(kind, None) and _is_found(kind, folder):
            described["type"] = BotSpec.parse(kind, folder=folder).full_type
        if isinstance(checkpoint := described.get("checkpoint"), str) and (folder / checkpoint).exists():
            described["checkpoint"] = str(folder / checkpoint)
        return described


def _described_here(name: str) -> dict[str, Any] | None:
    with suppress(ValueError):
        return Opponent.described(name, None)
    return None


def _is_found(kind: str, folder: Path | None) -> bool:
    with suppress(ValueError):
        return BotSpec.parse(kind, folder=folder).file is not None
    return False


def _located_bot(bot: Any, info: ValidationInfo) -> Any:
    """A relative path is looked for beside the config file first, then in the working directory."""
    folder = (info.context or {}).get("folder")
    if not isinstance(bot, str | os.PathLike):
        return bot if bot is None else Opponent.described(bot, folder)
    if folder and bot not in BUILT_IN and os.path.exists(folder / bot):
        return str(folder / bot)
    return Opponent.described(bot, folder) if folder and "=" in os.fspath(bot) else os.fspath(bot)


class Snapshots(Settings):
    every: PositiveInt = 1_000_000  # samples
    keep: PositiveInt = Field(default=8, le=10_000)


class WarmStart(Settings):
    teacher: str = "heuristic"
    samples: NonNegativeInt = 0  # the first samples of the run imitate the teacher


class Evaluations(Settings):
    opponents: list[str] = Field(default_factory=lambda: ["greedy"])
    games: PositiveInt = Field(default=1000, le=MAX_GAMES)
    every: PositiveInt = 1_000_000  # samples


class TrainConfig(BotSettings):
    """Everything about a run. docs/training.md explains each key."""

    version: int = 1
    seed: NonNegativeInt = 0
    samples: PositiveInt = Field(10_000_000, le=MAX_SAMPLES)

    game: Options = Field(default_factory=dict)
    tables: list[Options] = Field(default_factory=list)
    encoding: Annotated[str, one_of(ENCODINGS, "encoding")] = "universal"
    reward: Annotated[str, one_of(REWARDS, "reward")] = "win"
    score_bonus: Schedule = Schedule(start=0, end=0)

    agents: dict[str, Opponent] = Field(default_factory=dict)
    league: dict[str, NonNegativeFloat] = Field(default_factory=lambda: {SELF: 1.0})
    snapshots: Snapshots = Snapshots()
    allow_mcts: bool = False

    algorithm: Component = Component(type="ppo")
    network: Component = Component(type="mlp")
    privileged_critic: Widths | None = None
    loss: Component | None = None
    start_from: Annotated[str | dict[str, Any] | None, BeforeValidator(_located_bot)] = None
    warm_start: WarmStart = WarmStart()

    envs: PositiveInt = Field(256, le=MAX_ENVS)
    rollout: PositiveInt = Field(16_384, le=MAX_ROLLOUT)
    minibatch: PositiveInt = 1024
    overlap: bool = False  # whether each rollout is played during the update before it
    epochs: PositiveInt = Field(1, le=1000)
    sequence: PositiveInt = Field(16, le=10_000)  # decisions, through which a recurrent network's gradient flows
    optimizer: Annotated[str, one_of(OPTIMIZERS, "optimizer")] = "adam"
    learning_rate: Schedule = Schedule(start=0.002, end=0)
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.9  # Adam's beta1
    entropy: Schedule = Schedule(start=0.05, end=0.01)
    entropy_for: dict[Verb, Schedule] = Field(default_factory=dict)  # where such an action is on offer
    discount: Fraction = 1.0
    gae_lambda: Fraction = 0.8
    advantage_filter: Share = 1.0  # of the samples, those with the largest advantages
    importance_sampling: Share = 1.0  # of the samples, drawn by how much each can teach
    clip: PositiveFloat = 0.2
    value_weight: NonNegativeFloat = 0.5
    max_grad_norm: PositiveFloat = 1.0

    evaluation: Evaluations = Evaluations()
    checkpoint_every: PositiveInt = 1_000_000  # samples
    keep_every: PositiveInt | None = None  # samples
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    threads: Annotated[int, Field(ge=1, le=1024)] = 1

    first_stage: dict[str, Any] | None = None  # the keys that differ there; last, since its check reads the others

    @field_validator("first_stage")
    @classmethod
    def _check_first_stage(cls, changes: dict[str, Any] | None, info: ValidationInfo) -> dict[str, Any] | None:
        if changes is None:
            return None
        if info.data.get("start_from") is not None:
            raise ValueError("the run goes on from its first stage, so move start_from in here")
        stage = cls.model_validate(info.data | changes, context=info.context)
        return stage.model_dump(mode="json", include={*changes, "agents"} if stage.agents else {*changes})

    @field_validator("tables", mode="before")
    @classmethod
    def _repeat_tables(cls, tables: Any) -> Any:
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            return tables
        shares = [whole_number(table.get("share", 1), "share", 1, MAX_ENVS) for table in tables]
        if sum(shares) > MAX_ENVS:
            raise ValueError(f"the shares add up to more than the limit of {MAX_ENVS:,}")
        plain = [{key: value for key, value in table.items() if key != "share"} for table in tables]
        return [table for table, share in zip(plain, shares, strict=True) for _ in range(share)]

    @field_validator("minibatch", mode="before")
    @classmethod
    def _share_of_rollout(cls, minibatch: Any, info: ValidationInfo) -> Any:
        is_share = isinstance(minibatch, float) and 0 < minibatch < 1
        return math.ceil(minibatch * info.data.get("rollout", 1)) if is_share else minibatch

    @field_validator("algorithm")
    @classmethod
    def _known_algorithm(cls, algorithm: Component) -> Component:
        if ":" in algorithm.type:
            return algorithm
        if algorithm.type.endswith(".py"):
            raise ValueError(f"name the algorithm's class too, as in {algorithm.type + ':Mine'!r}")
        return algorithm.model_copy(update={"type": lookup(algorithm.type, ALGORITHM_NAMES, "algorithm")})

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        for index, options in enumerate(self.table_options()):
            try:
                GameOptions.of(options)
            except ValueError as error:
                raise ValueError(f"{f'tables[{index}]' if self.tables else 'game'}: {error}") from None
        if self.start_from is None:  # which brings an encoding of its own
            self.check_encoding()
        return self

    @model_validator(mode="after")
    def _define_bots_beside_the_config(self, info: ValidationInfo) -> Self:
        """A name such as `mine.py:Bot` needs an entry in `agents` only to keep its file's folder."""
        folder = (info.context or {}).get("folder", Path.cwd())
        for name in [*self.trained_with(), *self.evaluation.opponents] if folder != Path.cwd() else ():
            if name not in self.agents and (bot := Opponent.described(name, folder)) != _described_here(name):
                self.agents[name] = Opponent.model_validate(bot)
        return self

    @model_validator(mode="after")
    def _check_league(self) -> Self:
        for name in self.agents.keys() & {SELF, PAST}:
            raise ValueError(f"agents: the name {name!r} has a meaning in the league; choose another")
        if not self.opponents():
            raise ValueError("league: at least one share must be above 0")
        for name in self.trained_with():
            if describe(self._agent(name))["type"] == "mcts" and not self.allow_mcts:
                raise ValueError(
                    f"{name!r} is kept out of training, so that it stays an unseen opponent. "
                    "`allow_mcts: true` lets it in"
                )
        return self

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.minibatch > self.rollout:
            raise ValueError(f"minibatch ({self.minibatch}) cannot be larger than rollout ({self.rollout})")
        if self.minibatch * self.share_learned < 1:
            shares = (f"{key} ({share})" for key in _SHARES if (share := getattr(self, key)) < 1)
            raise ValueError(f"{' with '.join(shares)} leaves nothing of a minibatch")
        if self.warm_start.samples > self.samples:
            raise ValueError(f"warm_start.samples ({self.warm_start.samples}) is part of samples ({self.samples})")
        return self

    @property
    def share_learned(self) -> float:
        return self.advantage_filter * self.importance_sampling

    @property
    def needs_secrets(self) -> bool:
        """Whether rollouts carry the privileged state."""
        return bool(self.privileged_critic or self.loss)

    def earlier_stage(self) -> Self:
        """The config that `first_stage` describes."""
        return self.model_validate(dict(self) | {"first_stage": None} | (self.first_stage or {}))

    def stages(self) -> list[Self]:
        """In order, each as a config of its own."""
        earlier = [] if self.first_stage is None else self.earlier_stage().stages()
        return [*earlier, self.model_copy(update={"first_stage": None})]

    def own_code(self) -> dict[str, Component]:
        """Those of the network, the algorithm and the loss that are a user's, by key."""
        parts = {"network": self.network, "algorithm": self.algorithm, "loss": self.loss}
        return {key: part for key, part in parts.items() if part and (key == "loss" or ":" in part.type)}

    def check_encoding(self) -> None:
        """Raise a ValueError if other keys rule out the encoding."""
        if self.encoding == "compact" and len(self.tables) > 1:
            raise ValueError("the compact encoding describes one table; mixing tables needs `encoding: universal`")

    def table_options(self) -> list[dict[str, Any]]:
        """The game options of each table: its own keys laid over those of `game`."""
        return [laid_over(self.game, table) for table in self.tables or [{}]]

    def opponents(self) -> dict[str, float]:
        """The members of the league that have a share."""
        return {name: share for name, share in sorted(self.league.items()) if share > 0}

    def fixed_opponents(self) -> list[str]:
        """Those of them that are bots, and not the learner or its past."""
        return [name for name in self.opponents() if name not in (SELF, PAST)]

    def trained_with(self) -> list[str]:
        return self.fixed_opponents() + [self.warm_start.teacher] * bool(self.warm_start.samples)

    def bot(self, name: str) -> BotSpec:
        """The bot that `agents` defines under this name, or else the one that the name itself describes."""
        with users_mistake(f"the bot {name!r} cannot be made"):
            return BotSpec.parse(self._agent(name), name=name, folder=".", default_model=self.shipped_model)

    def make_bot(self, name: str) -> Any:
        """That bot, in this process and with no time limit."""
        spec = self.bot(name)
        with users_mistake(f"the bot {name!r} cannot be made"):
            return spec.build()

    def identity(self) -> dict[str, Any]:
        """What decides the outcome of training. The other keys may change when a run is resumed."""
        free = {"version", "evaluation", "checkpoint_every", "keep_every", "device", "threads", "allow_mcts"}
        defaults = type(self).model_construct()
        unused = {key for key in _LATER_KEYS if getattr(self, key) == getattr(defaults, key)}
        identity = self.model_dump(mode="json", exclude=free | unused | BotSettings.model_fields.keys())
        # In earlier releases a table's house rules replaced those of `game`, so such a run cannot be resumed.
        is_as_before = self.table_options() == [self.game | table for table in self.tables or [{}]]
        return identity if is_as_before else identity | {"merged_tables": True}

    def _agent(self, name: str) -> Any:
        return dict(self.agents[name]) if name in self.agents else name
