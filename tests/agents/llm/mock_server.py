"""A chat server on loopback. Its bodies, statuses and headers are those of OpenAI's API reference."""

import contextlib
import json
import re
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from citadels_agents import make_agent

PROMPT_TOKENS, COMPLETION_TOKENS = 100, 7
KEY = "sk-test-0123456789abcdef"


def bot_for(server, **parameters):
    return make_agent("llm", **{"base_url": server.url, "model": "mock", **parameters})


def act(bot, view):
    return str(bot.act(view, np.random.default_rng(0)))


def completion(content, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": content, "refusal": None, **fields}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return 200, {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1700000000,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": finish_reason}],
        "usage": usage | {"total_tokens": sum(usage.values())},
    }


GOLD = completion("Action: gather gold")


def with_usage(answer, usage):
    return answer[0], answer[1] | {"usage": usage}


def failure(status, message, kind="server_error", code=None):
    return status, {"error": {"message": message, "type": kind, "param": None, "code": code}}


def offered(request):
    """The legal actions, as a model reads them off the prompt."""
    return re.findall(r"^\[\d+\] (.*?):", request["messages"][1]["content"], re.MULTILINE)


def some_action(request):
    """A legal move that depends on the prompt alone."""
    actions = offered(request)
    action = actions[zlib.crc32(request["messages"][1]["content"].encode()) % len(actions)]
    return completion(f"Let me think.\nAction: {action}")


class MockServer(ThreadingHTTPServer):
    """Answers with the items of `script` and then with `default`. Each is (status, body), or makes one.

    The body of a redirect is its target, and the status None hangs up.
    """

    request_queue_size = 128

    def __init__(self, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.default, self.delay, self.key = [], some_action, delay, None
        self.requests, self.keys, self.waiting, self.most_waiting = [], [], 0, 0
        self.headers, self.lock, self.slots = [], threading.Lock(), contextlib.nullcontext()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that has timed out hangs up."""

    def answer(self, path, headers, request):
        key = headers["Authorization"].removeprefix("Bearer ")
        with self.lock:
            self.headers.append(headers)
            self.requests.append(request)
            self.keys.append(key)
            answer = self.script.pop(0) if self.script else self.default
            self.waiting += 1
            self.most_waiting = max(self.most_waiting, self.waiting)
        try:
            with self.slots:
                time.sleep(self.delay)
            if path != "/v1/chat/completions":
                return failure(404, f"Invalid URL (POST {path})", "invalid_request_error")
            if self.key not in (None, key):
                return failure(401, f"Incorrect API key provided: {key}.", "invalid_request_error", "invalid_api_key")
            return answer(request) if callable(answer) else answer
        finally:
            with self.lock:
                self.waiting -= 1


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.answer(self.path, self.headers, request)
        if status is None:
            self.close_connection = True
            return
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if content.startswith(b"<") else "application/json")
        self.send_header("Content-Length", str(len(content)))
        if 300 <= status < 400:
            self.send_header("Location", body)
        if status >= 429:
            self.send_header("Retry-After-Ms", "5")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
