"""The three parts of a prompt, put together within the length limit."""

from typing import Self

from citadels_env._tables.seat_table import SeatTable
from citadels_env.common.names import whole_number
from citadels_env.render.prompt.choices import describe_choices
from citadels_env.render.prompt.rules import describe_rules
from citadels_env.render.text import describe_view

MAX_PROMPT_LENGTH = 24_000
"""In characters. The log gives way to it, and the rest fits even if one hand holds the largest deck."""

RECENT_EVENTS = 40

_BREAK = "\n\n"


class Prompt(str):
    """The whole text, which is its three parts with a blank line between them."""

    rules: str
    """The rules in force and this game's cards. It is the same for every seat and move, so a server can cache it."""
    situation: str
    """The seat's recent log and its view."""
    question: str
    """The decision, its legal actions with their meanings, and how to answer."""

    def __new__(cls, rules: str, situation: str, question: str) -> Self:
        prompt = super().__new__(cls, _BREAK.join([rules, situation, question]))
        prompt.rules, prompt.situation, prompt.question = rules, situation, question
        return prompt

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str]]:
        return type(self), (self.rules, self.situation, self.question)

    def messages(self) -> list[dict[str, str]]:
        """The prompt as a chat, with the constant part as the system message."""
        return [
            {"role": "system", "content": self.rules},
            {"role": "user", "content": self.situation + _BREAK + self.question},
        ]


def make_prompt(view: SeatTable, events: int) -> Prompt:
    events = whole_number(events, "events", 0)
    rules = describe_rules(view.options, tuple(view.cast), tuple(view.uniques))
    table, question = f"# The table now\n{describe_view(view)}", describe_choices(view)
    room = MAX_PROMPT_LENGTH - len(Prompt(rules, table, question))
    return Prompt(rules, _recent_log(view, events, room) + table, question)


def _recent_log(view: SeatTable, events: int, room: int) -> str:
    """As many of the last events as fit in `room` characters."""
    heading, lines = "# Recent events, oldest first", list[str]()
    room -= len(heading + _BREAK)
    for event in reversed([event for event in view.events(-events) if event.is_told] if events else []):
        line = str(event)
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    return "\n".join([heading, *reversed(lines)]) + _BREAK if lines else ""
