"""Single requests to a chat server, through OpenAI's client, with nothing added that the server should not get."""

import asyncio
import concurrent.futures
import functools
import os
import threading
import time
from typing import Any

from citadels_agents.llm.keys import Address

_NO_KEY = "none"  # the client insists on a key, and local servers ignore it
_CONNECT_SECONDS = 10
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}

_making = threading.Lock()
_last_answers: dict[tuple[str, int], float] = {}  # by host and port, on the monotonic clock


def library() -> Any:
    try:
        import openai
    except ImportError:
        raise ValueError('the llm bot needs the `llm` extra: pip install "citadels-env[llm]"') from None
    return openai


def post(address: Address, key: str, own_account: bool, request: dict[str, Any], timeout: float) -> bytes:
    """The body of a successful answer. Raises the client's errors, or TimeoutError.

    A server with few slots keeps requests in a queue, so the time starts anew whenever it answers another of ours.
    """
    server, process = (address.host, address.port), os.getpid()
    with _making:
        client, loop = _client(address, key, own_account, process), _loop(process)
    asked = client.post("/chat/completions", body=request, cast_to=bytes)
    answer, left = asyncio.run_coroutine_threadsafe(asked, loop), timeout
    try:
        while not concurrent.futures.wait([answer], left).done:
            left = _last_answers.get(server, float("-inf")) + timeout - time.monotonic()
            if left <= 0:
                raise TimeoutError
        body: bytes = answer.result()
    finally:
        answer.cancel()  # which hangs up, so that the server can stop working on it
    _last_answers[server] = time.monotonic()
    return body


def was_sent(error: Exception) -> bool:
    """Whether a request that ended in this error of the connection may have reached the server."""
    return type(error.__cause__).__name__ not in ("ConnectError", "ConnectTimeout", "ProxyError")


@functools.cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Only the asynchronous client can give a request up. A forked process has no threads, so it gets its own loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="llm requests", daemon=True).start()
    return loop


@functools.cache
def _client(address: Address, key: str, own_account: bool, process: int) -> Any:
    """Seats and threads share a client, and so its connections. It takes no redirect, and no proxy to this machine."""

    async def strip_account(request: Any) -> None:
        """The client adds OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, whoever the server is."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key or _NO_KEY}"

    openai, hooks = library(), {"request": [] if own_account else [strip_account]}
    http = openai.DefaultAsyncHttpxClient(trust_env=not address.is_local, follow_redirects=False, event_hooks=hooks)
    timeout = openai.Timeout(None, connect=_CONNECT_SECONDS)
    return openai.AsyncOpenAI(
        base_url=address.url, api_key=key or _NO_KEY, timeout=timeout, max_retries=0, http_client=http
    )
