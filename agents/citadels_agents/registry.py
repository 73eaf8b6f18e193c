"""Making bots by name."""

from typing import Any

from citadels_agents.driving.naming import BUILT_IN, OPTIONAL
from citadels_agents.specs import BotSpec


def agent_types() -> tuple[str, ...]:
    """The names of the built-in bots that need no extra, and no parameter."""
    return tuple(name for name in BUILT_IN if name not in OPTIONAL)


def make_agent(kind: Any, /, **parameters: Any) -> Any:
    """A new bot, in any form that `BotSpec.parse` takes. The keywords go to its constructor."""
    return BotSpec.parse(kind, parameters).build()
