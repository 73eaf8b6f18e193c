"""A folder of the models that a run kept along its way stands for one bot for each."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from citadels_agents.model_files import MODEL_FILE
from citadels_agents.specs import BotSpec
from citadels_env.common.names import whole_number

AT_MOST = "at_most"


def members(bot: BotSpec) -> Iterator[BotSpec]:
    """The bot itself or, oldest first, those named NAME@SAMPLES. `at_most` spreads a few evenly, up to the newest."""
    models = _kept_models(bot) if bot.type in ("ppo", "champion") else []
    if not models:
        yield bot
        return
    params = dict(bot.params)
    count = min(whole_number(params.pop(AT_MOST, len(models)), AT_MOST, 1), len(models))
    for index in np.linspace(len(models) - 1, 0, count).round().astype(int)[::-1]:
        yield replace(bot, name=f"{bot.name}@{models[index].stem}", params=params | {"checkpoint": str(models[index])})


def _kept_models(bot: BotSpec) -> list[Path]:
    folder = bot.params.get("checkpoint")
    if not isinstance(folder, str | Path) or Path(folder, MODEL_FILE).exists():
        return []
    models = [path for path in Path(folder).glob("*.safetensors") if path.stem.isdecimal()]
    return sorted(models, key=lambda path: int(path.stem))
