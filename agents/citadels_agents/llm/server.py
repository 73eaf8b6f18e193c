"""One model on a chat server: asking until it answers, and saying why it does not. No text leaves here with the key."""

import contextlib
import json
import random
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from citadels_agents.llm import connection
from citadels_agents.llm.completions import BrokenOffError, Reply, read_reply, read_usage
from citadels_agents.llm.keys import DEFAULT_KEY_VARIABLE, Address, key_for, why_withheld
from citadels_agents.remote import UNMETERED, RemoteAgent, ServiceError

_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as "x", and striking it out would garble the replies
_MAX_ERROR_LENGTH = 600
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_ASKED_PAUSE = 0.5, 8, 120  # seconds


class RequestRejectedError(ServiceError):
    """The server objects to the request itself, as to one that is too long for the model's context."""


class _Failure(NamedTuple):
    problem: str
    may_pass: bool = False
    rejected: bool = False
    asked_pause: float | None = None


class ChatServer:
    def __init__(self, base_url: str, model: str, api_key_env: str, timeout: float, max_retries: int) -> None:
        connection.library()
        if not isinstance(model, str) or not model.strip():
            raise ValueError(f"model must be the name that the server gives the model, as text, not {model!r}")
        self._address, self._model, self._variable = Address.read(base_url, "base_url"), model.strip(), api_key_env
        self._timeout, self._max_retries = timeout, max_retries
        key_for(self._address, api_key_env)

    def ask(self, request: Mapping[str, Any], payer: RemoteAgent) -> Reply:
        """The model's reply, or a ServiceError. Each request that may have been paid for goes into `payer.usage`."""
        key = key_for(self._address, self._variable)
        retries = 0
        while isinstance(result := self._ask_once({"model": self._model, **request}, key, payer), _Failure):
            if not result.may_pass or retries == self._max_retries:
                # Raised out here, it has no link to the client's error, which holds the request's headers.
                message = f"the server at {self._address.url} {_without(key, result.problem)[:_MAX_ERROR_LENGTH]}"
                raise RequestRejectedError(message) if result.rejected else ServiceError(message)
            time.sleep(result.asked_pause or _backoff(retries))
            retries += 1
        return result._replace(text=_without(key, result.text))

    def _ask_once(self, request: dict[str, Any], key: str, payer: RemoteAgent) -> Reply | _Failure:
        payer.book_call()
        openai, usage = connection.library(), payer.usage
        own_account = self._variable == DEFAULT_KEY_VARIABLE and not why_withheld(self._address, self._variable)
        try:
            content = connection.post(self._address, key, own_account, request, self._timeout)
        except TimeoutError:
            usage.update(UNMETERED)
            return _Failure(f"did not answer within the timeout of {self._timeout:g} s", may_pass=True)
        except openai.APIConnectionError as error:
            usage.update(UNMETERED if connection.was_sent(error) else {})
            return _Failure(f"cannot be reached: {error.__cause__!r}", may_pass=True)
        except openai.APIStatusError as error:
            status = error.status_code
            usage.update(UNMETERED if status == 504 else {})  # a gateway's timeout, behind which the model ran
            return _Failure(
                self._explain(error, has_key=bool(key)),
                may_pass=status in (408, 409, 429) or status >= 500,
                rejected=status in (400, 413) or _is_about_context(error),
                asked_pause=_asked_pause(error.response.headers),
            )
        body = None
        with contextlib.suppress(ValueError, RecursionError):
            body = json.loads(content)
        usage.update(read_usage(body))
        try:
            return read_reply(body)
        except BrokenOffError as error:
            return _Failure(str(error), may_pass=True, rejected=_is_about_context(error))
        except ValueError as error:
            return _Failure(f"{error}: {content.decode(errors='replace')}")

    def _explain(self, error: Any, has_key: bool) -> str:
        if error.status_code == 401:  # its message may quote a part of the key
            if has_key:
                return f"refused the key in {self._variable}"
            withheld = why_withheld(self._address, self._variable)
            return f"wants a key: set {self._variable}" + (withheld and f". Note that {withheld}")
        if error.status_code == 404:
            return f"does not know the model {self._model!r}, or base_url lacks an ending such as /v1. {error}"
        if error.response.is_redirect:
            return f"redirects to {error.response.headers.get('location')}. If you trust that address, make it base_url"
        return f"answered with an error. {error}"


def _is_about_context(error: Exception) -> bool:
    """A full context is status 400, but 500 in older versions of llama.cpp, and may come with 200 from OpenRouter."""
    return "context" in str(error).lower()


def _backoff(retries: int) -> float:
    """Its jitter leaves the global generator alone, from which other bots may draw."""
    return min(_FIRST_PAUSE * 2.0 ** min(retries, 16), _LONGEST_PAUSE) * random.SystemRandom().uniform(0.75, 1)


def _asked_pause(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) / per_second) > 0:
                return min(seconds, _LONGEST_ASKED_PAUSE)
    return None


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text
