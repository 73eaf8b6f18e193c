"""The move in a model's reply. There is one form of answer, and nothing else is guessed at."""

import contextlib
import json
import re
from collections.abc import Sequence

from citadels_env import ACTIONS, Action

# How models mark their reasoning where the server leaves it in the text: each opening, with its end.
_REASONING = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}
_MARK = re.compile(f"({'|'.join(map(re.escape, [*_REASONING, *_REASONING.values()]))})")
_LABEL = "action:"


class UnusableReplyError(ValueError):
    """The reply does not choose one legal action. The message says why, in words that the model can be told."""


def _plain(line: str) -> str:
    """Without Markdown's emphasis or a closing full stop. Signs stay: `seat -1` is not `seat +1`."""
    return " ".join(re.sub("[*`]", "", line).replace("_", " ").split()).removesuffix(".")


_BY_NAME = {_plain(str(action)): action for action in ACTIONS}


def read_action(reply: str, legal: Sequence[Action]) -> Action:
    """The action of a last line `Action: NAME`, or of a reply that is nothing but `{"action": "NAME"}`."""
    name = _answer(_without_reasoning(reply.lower()))
    if name not in _BY_NAME:
        raise UnusableReplyError(f"{name[:80]!r} is not the name of an action")
    if _BY_NAME[name] not in legal:
        raise UnusableReplyError(f"'{_BY_NAME[name]}' is not legal now")
    return _BY_NAME[name]


def _without_reasoning(reply: str) -> str:
    first, *rest = _MARK.split(reply)
    said, awaited = [first], None
    for mark, text in zip(rest[::2], rest[1::2], strict=True):
        if mark == awaited:
            said.append(text)
            awaited = None
        elif awaited is None and mark in _REASONING:
            awaited = _REASONING[mark]
        elif awaited is None:  # an end alone: the chat template began the reasoning, in the prompt
            said = [text]
    if awaited:
        raise UnusableReplyError("it ends inside its reasoning")
    return "\n".join(said)


def _answer(said: str) -> str:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(said, object_pairs_hook=tuple):
            case (("action", str(name)),):
                return _plain(name)
    lines = [line for line in map(_plain, said.splitlines()) if line]
    if not lines:
        raise UnusableReplyError("it is empty")
    if not lines[-1].startswith(_LABEL):
        raise UnusableReplyError('its last line does not begin with "Action: "')
    # Lines that disagree may be a change of mind, or a plan whose first step is meant.
    name, *others = {line.removeprefix(_LABEL).strip() for line in lines if line.startswith(_LABEL)}
    if others:
        raise UnusableReplyError('its "Action: " lines disagree')
    return name
