"""Options that several commands take."""

import re
from typing import Annotated, Any

import typer

from citadels_env.common.files import user_path
from citadels_experiments.config_files import apply_overrides, read_mapping

_MAX_MOVE_SECONDS = 86_400
_NEXT_RULE = re.compile(r",(?=[\w.\s]+=)")

Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key of the config, as in seed=2.")
]

HouseRules = Annotated[
    list[str] | None,
    typer.Option(
        "--house-rules",
        metavar="KEY=VALUE|FILE",
        help="A house rule, as in city_size=8 or districts.castle.cost=5, or a YAML or JSON file of them. Repeatable.",
    ),
]


def house_rules_from(given: list[str] | None) -> dict[str, Any] | None:
    """Later rules replace earlier ones. A file may hold the rules bare, or under `house_rules`."""
    rules: dict[str, Any] = {}
    for text in given or ():
        if user_path(text).is_file() or not set(text) & set("=:"):
            content = read_mapping(text)
            rules |= content["house_rules"] if isinstance(content.get("house_rules"), dict) else content
        elif text.lstrip().startswith("{"):
            rules |= apply_overrides({}, [f"house_rules={text}"])["house_rules"]
        else:
            rules = apply_overrides(rules, _NEXT_RULE.split(text))
    return rules if given else None


def _positive_seconds(seconds: float) -> float:
    if not 0 < seconds <= _MAX_MOVE_SECONDS:
        raise typer.BadParameter(f"it must be above 0 and at most {_MAX_MOVE_SECONDS:,}, not {seconds:g}")
    return seconds


MoveSeconds = Annotated[float, typer.Option(callback=_positive_seconds, help="The time limit for a bot's move.")]

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Analyst = Annotated[
    str, typer.Option("--bot", help="Any bot that gives values: champion, mcts, ppo, a run's folder, or your own.")
]
Searches = Annotated[int, typer.Option(help="Independent searches of a decision. Four times as many halve the error.")]
SearchSeed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same answer.")]
