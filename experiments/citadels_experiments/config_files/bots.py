"""What every config that seats bots may say about them."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, PrivateAttr, ValidationInfo, field_serializer, model_validator

from citadels_agents.model_files import DEFAULT_MODEL, FIRST_MODEL, SHIPPED_MODELS
from citadels_agents.specs import describe, type_name
from citadels_experiments.config_files.fields import one_of
from citadels_experiments.config_files.loading import Settings
from citadels_experiments.referee.jobs import MAX_SECONDS, MOVE_SECONDS, Limits
from citadels_experiments.runs.output_folder import identity_of


class AgentConfig(Settings):
    """A bot in any form. Once read, it is a type, and every other key is a parameter."""

    model_config = ConfigDict(extra="allow")

    type: Any

    @model_validator(mode="before")
    @classmethod
    def _any_form(cls, value: Any, info: ValidationInfo) -> Any:
        return value if isinstance(value, cls) else cls.described(value, (info.context or {}).get("folder"))

    @classmethod
    def described(cls, bot: Any, folder: Path | None) -> dict[str, Any]:
        return describe(bot, folder)

    @field_serializer("type", when_used="json")
    def _type_as_text(self, value: Any) -> str:
        return type_name(value)

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class BotSettings(Settings):
    """A base for configs that seat bots: their time limits, and the network of a `ppo` that names none."""

    move_seconds: float = Field(MOVE_SECONDS, gt=0, le=MAX_SECONDS)
    start_seconds: float | None = Field(None, gt=0, le=MAX_SECONDS)
    default_model: Annotated[str, one_of(SHIPPED_MODELS, "shipped network")] | None = None

    @property
    def limits(self) -> Limits:
        return Limits(self.move_seconds, self.start_seconds)

    @property
    def shipped_model(self) -> str:
        return self.default_model or DEFAULT_MODEL

    def for_folder(self, out: str | os.PathLike[str]) -> Self:
        """With `default_model` filled in: a run goes on with the network that it began with."""
        return self.model_copy(update={"default_model": self.default_model or default_model_of(out)})

    def model_identity(self) -> dict[str, str]:
        """This config's part of a run's identity. The first release wrote none, and had only the first network."""
        return {} if self.shipped_model == FIRST_MODEL else {"default_model": self.shipped_model}


class FolderConfig(BotSettings):
    """A base for configs that keep the folder of their file, to find bots and models there later."""

    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @property
    def folder(self) -> Path:
        return self._folder

    def model_post_init(self, context: Any) -> None:
        if context:
            self._folder = context["folder"]


def default_model_of(out: str | os.PathLike[str]) -> str:
    """The default network of the run in this folder, or the newest if no run has begun there."""
    identity = identity_of(out)
    return DEFAULT_MODEL if identity is None else str(identity.get("default_model", FIRST_MODEL))
