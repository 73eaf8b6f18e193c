"""Options that several commands take."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from citadels_env.common.files import user_path
from citadels_env.common.names import letters
from citadels_experiments.config_files import apply_overrides, read_mapping
from citadels_experiments.config_files.fields import merged_house_rules
from citadels_experiments.errors import users_mistake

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
    """Each is laid over those before it, number by number."""
    return merged_house_rules(*(rules for text in given for rules in _house_rules_in(text))) if given else None


def _house_rules_in(text: str) -> Iterator[Any]:
    if user_path(text).is_file() or not set(text) & set("=:"):
        written = [read_mapping(text)]
    elif text.lstrip().startswith("{"):
        written = [apply_overrides({}, [f"house_rules={text}"])]
    else:
        written = [apply_overrides({}, [rule]) for rule in _NEXT_RULE.split(text)]
    for content in written:
        with users_mistake(text):
            yield _bare(content)


def _bare(content: dict[str, Any]) -> dict[str, Any]:
    """Rules may stand bare, or under `house_rules`, or both."""
    inside = [content.pop(key) for key in list(content) if letters(key) == "houserules"]
    rules = merged_house_rules(*inside, content)
    if rules != merged_house_rules(content, *inside):
        raise ValueError("a rule has one value under `house_rules` and another beside it; keep only one")
    return rules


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
