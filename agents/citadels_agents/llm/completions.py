"""What the body of a chat completion says: the model's reply, its cost, or that the service failed."""

from typing import Any, NamedTuple

from citadels_agents.remote import UNMETERED

# The finish reasons that are the model's doing, each with what is then wrong with the reply. Any other is the service's
# failure: `content_filter` (OpenAI), `error` (OpenRouter, vLLM), `abort` (vLLM), none at all, or one that is new.
_FLAWS = {
    "stop": "",
    "eos": "",  # Together's word for it
    "eos_token": "",  # Text Generation Inference's two
    "stop_sequence": "",
    "length": "it was cut off at the limit on its length",
    "repetition": "it was cut off for repeating itself",  # vLLM
    "tool_calls": "it calls a tool",
    "function_call": "it calls a tool",
}


class BrokenOffError(ValueError):
    """The service began on the request and failed. It may do better next time."""


class Reply(NamedTuple):
    text: str
    flaw: str
    """Why it cannot hold a move, whatever its text; or empty."""


def read_reply(body: Any) -> Reply:
    """A ValueError says what the service did instead. The fields `reasoning` and `reasoning_content` are never read."""
    match body:
        case {"choices": [{"error": {**error}}, *_]} | {"error": {**error}} if error:
            raise BrokenOffError(f"failed while it answered: {error}")
        case {"choices": [{"message": {**message}} as choice, *_]}:
            reason, text = str(choice.get("finish_reason")), _text(message.get("content"))
        case _:
            raise ValueError("did not answer with a chat completion")
    if reason not in _FLAWS:
        raise BrokenOffError(f"broke off its reply, with the finish_reason {reason}")
    if refusal := message.get("refusal"):
        return Reply(_text(refusal), "it is a refusal")
    if not text and read_usage(body).get("completion_tokens") == 0:
        raise BrokenOffError("did not run the model: its reply has no tokens")
    return Reply(text, _FLAWS[reason])


def read_usage(body: Any) -> dict[str, int]:
    """What one call adds to a bot's usage. Some services count reasoning in `total_tokens` alone."""
    match body:
        case {"usage": {"prompt_tokens": int(prompt), "completion_tokens": int(completion), **rest}} if prompt > 0:
            total = given if isinstance(given := rest.get("total_tokens"), int) else 0
            return {"calls": 1, "prompt_tokens": prompt, "completion_tokens": max(completion, total - prompt, 0)}
    return UNMETERED


def _text(content: Any) -> str:
    """Content may come in parts, and those of other types, such as `thinking`, are no part of the answer."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
        case [*parts]:
            return "".join(map(_text, parts))
    return ""
