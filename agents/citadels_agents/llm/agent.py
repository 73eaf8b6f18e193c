"""The conversation about one decision: the prompt, the reply, and asking again."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from citadels_agents.llm.keys import DEFAULT_KEY_VARIABLE
from citadels_agents.llm.replies import UnusableReplyError, read_action
from citadels_agents.llm.server import ChatServer, RequestRejectedError
from citadels_agents.parameters import real_number
from citadels_agents.remote import RemoteAgent
from citadels_env import Action, View
from citadels_env.common.names import whole_number
from citadels_env.compiled_bots import choices_of
from citadels_env.render.prompt import RECENT_EVENTS

Messages = list[dict[str, str]]

MAX_CONCURRENCY = 256
MAX_KEPT_REPLY = 8000  # characters of one reply in a note

_MAX_REPEATED_REPLY = 1000  # and when it is shown to the model again
_PART = re.compile(r"\{(rules|situation|question)\}")
_USAGE = ("calls", "prompt_tokens", "completion_tokens", "unusable_replies")


class LLMAgent(RemoteAgent):
    """Each decision is a conversation of its own. docs/llm.md explains the parameters."""

    def __init__(
        self,
        base_url: str,
        model: str,
        api_key_env: str = DEFAULT_KEY_VARIABLE,
        prompt: str | Callable[[View], str | Messages] | None = None,
        events: int = RECENT_EVENTS,
        attempts: int = 3,
        constrained: bool = False,
        temperature: float | None = None,
        max_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        timeout: float = 120,
        max_retries: int = 5,
        concurrency: int = 16,
    ) -> None:
        super().__init__(whole_number(concurrency, "concurrency", 1, MAX_CONCURRENCY))
        self.usage.update(dict.fromkeys(_USAGE, 0))
        timeout = real_number(timeout, "timeout", 0.001, 86_400)
        self._server = ChatServer(base_url, model, api_key_env, timeout, whole_number(max_retries, "max_retries", 0))
        if not (prompt is None or callable(prompt) or (isinstance(prompt, str) and _PART.search(prompt))):
            raise ValueError("prompt must be a function of the view, or text with {rules}, {situation} or {question}")
        if not isinstance(constrained, bool):
            raise ValueError(f"constrained must be true or false, not {constrained!r}")
        if not isinstance(extra_body, Mapping | None):
            raise ValueError("extra_body must be a mapping of a request's fields to their values")
        self._prompt, self._constrained = prompt, constrained
        self._events, self._attempts = whole_number(events, "events", 0), whole_number(attempts, "attempts", 1, 100)
        self._settings: dict[str, Any] = {}
        if temperature is not None:
            self._settings["temperature"] = real_number(temperature, "temperature", 0, 2)
        if max_tokens is not None:
            self._settings["max_tokens"] = whole_number(max_tokens, "max_tokens", 1)
        fixed = {"model": model, "messages": None, "stream": False, **self._settings}
        for field, value in (fixed | ({"response_format": None} if constrained else {})).items():
            if (extra_body or {}).get(field, value) != value:
                raise ValueError(f"extra_body cannot change `{field}`, which the bot sets itself")
        self._settings.update(extra_body or {})

    def messages(self, view: View) -> Messages:
        """The start of the conversation. A subclass may replace it."""
        if callable(self._prompt):
            made = self._prompt(view)
        elif self._prompt:
            parts = view.prompt(self._events)
            made = _PART.sub(lambda part: getattr(parts, part[1]), self._prompt)
        else:
            made = view.prompt(self._events).messages()
        return [{"role": "user", "content": str(made)}] if isinstance(made, str) else list(made)

    def act(self, view: View, rng: np.random.Generator) -> Action:
        legal, self.note = choices_of(view), ""
        if len(legal) == 1:
            return legal[0]
        start, corrections = self.messages(view), Messages()
        request = self._settings | ({"response_format": _only(legal)} if self._constrained else {})
        for _ in range(self._attempts):
            try:
                reply = self._server.ask(request | {"messages": start + corrections}, self)
            except RequestRejectedError:
                if not corrections:
                    raise
                corrections = []  # They overflow the context, which had room for the question.
                reply = self._server.ask(request | {"messages": start}, self)
            self.note += _shortened(reply.text, MAX_KEPT_REPLY)
            try:
                if reply.flaw:
                    raise UnusableReplyError(reply.flaw)
                return read_action(reply.text, legal)
            except UnusableReplyError as error:
                reason = str(error)
            self.usage["unusable_replies"] += 1
            self.note += f"\n[unusable: {reason}]\n"
            corrections += _correction(reply.text, reason, legal)
        raise UnusableReplyError(
            f"no usable reply in {self._attempts} attempts. The last was {reply.text[-200:]!r}: {reason}"
        )


def _correction(reply: str, reason: str, legal: Sequence[Action]) -> Messages:
    said = _shortened(reply, _MAX_REPEATED_REPLY).strip() or "(nothing)"  # some servers refuse an empty message
    request = f'Reply with one line: "Action: " and then one of: {", ".join(map(str, legal))}.'
    return [
        {"role": "assistant", "content": said},
        {"role": "user", "content": f"That reply cannot be used: {reason}. {request}"},
    ]


def _only(legal: Sequence[Action]) -> dict[str, Any]:
    """A response format that admits nothing but a legal action."""
    properties = {"action": {"type": "string", "enum": [str(action) for action in legal]}}
    schema = {"type": "object", "properties": properties, "required": ["action"], "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "move", "strict": True, "schema": schema}}


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]} [...] {text[-length // 2 :]}"
