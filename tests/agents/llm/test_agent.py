"""The `llm` bot, through the real client, against a mock server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from citadels_agents import make_agent
from citadels_agents.llm import UnusableReplyError
from citadels_agents.remote import ServiceError
from citadels_env import Game
from tests.agents.llm.mock_server import (
    COMPLETION_TOKENS,
    GOLD,
    KEY,
    PROMPT_TOKENS,
    act,
    bot_for,
    completion,
    failure,
    with_usage,
)

pytestmark = pytest.mark.integration


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("citadels_agents.llm.server._FIRST_PAUSE", 0.001)


def test_a_game_costs_one_call_for_each_real_choice(server):
    bot, game, choices = bot_for(server), Game(1, players=2, max_rounds=2), 0
    while not game.is_over:
        choices += len(game.legal_actions()) > 1
        game.step(act(bot, game.view(game.actor)))
    assert len(server.requests) == choices < len(game.history)
    tokens = {"prompt_tokens": choices * PROMPT_TOKENS, "completion_tokens": choices * COMPLETION_TOKENS}
    assert dict(bot.usage) == {"calls": choices, "unusable_replies": 0, **tokens}
    assert len({request["messages"][0]["content"] for request in server.requests}) == 1


def test_a_request_holds_the_prompt_and_only_the_settings_that_were_given(server, view):
    act(make_agent(f"llm,base_url={server.url}/chat/completions/,model=org/name:tag"), view)
    act(bot_for(server, temperature=0, max_tokens=9, extra_body={"seed": 3}, events=0), view)
    assert server.requests == [
        {"model": "org/name:tag", "messages": view.prompt().messages()},
        {"model": "mock", "messages": view.prompt(0).messages(), "temperature": 0, "max_tokens": 9, "seed": 3},
    ]


def test_a_constrained_request_admits_the_legal_actions(server, view):
    server.script = [completion('{"action": "gather cards"}')]
    assert act(bot_for(server, constrained=True), view) == "gather cards"
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == [str(action) for action in view.legal_actions()]


def test_the_prompt_can_be_replaced(server, view):
    server.default = GOLD
    act(bot_for(server, prompt='Be bold. {question} Reply as {"action": "..."}'), view)
    act(bot_for(server, prompt=str), view)
    act(bot_for(server, prompt=lambda view: [{"role": "developer", "content": "Hi"}]), view)
    assert [request["messages"] for request in server.requests] == [
        [{"role": "user", "content": f'Be bold. {view.prompt().question} Reply as {{"action": "..."}}'}],
        [{"role": "user", "content": str(view)}],
        [{"role": "developer", "content": "Hi"}],
    ]


def test_a_chatty_reply_is_used_and_kept(server, view):
    chat = "Great question! I could gather cards, but gold is safer \U0001f3f0\n\n**Action:** Gather Gold"
    server.script, bot = [completion(chat)], bot_for(server)
    assert (act(bot, view), bot.note, bot.usage["calls"]) == ("gather gold", chat, 1)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion(""), "it is empty"),
        (completion(None, reasoning="Action: gather cards"), "it is empty"),
        (completion("", reasoning_content="Action: gather cards"), "it is empty"),
        (completion([{"type": "thinking", "text": "Action: gather cards"}]), "it is empty"),
        (completion("I gather cards \ud83d"), "last line"),
        (completion(None, refusal="Action: gather cards"), "it is a refusal"),
        (completion("Action: gather cards\n", "length"), "it was cut off"),
        (completion("Action: gather cards", "repetition"), "it was cut off"),
        (completion("Action: gather cards", "tool_calls"), "it calls a tool"),
        (completion("Action: gather cards", "function_call"), "it calls a tool"),
        (completion("Action: build palace"), "'build palace' is not legal now"),
    ],
)
def test_an_unusable_reply_is_asked_again_with_the_reason(server, view, reply, reason):
    server.script, bot = [reply, GOLD], bot_for(server)
    assert act(bot, view) == "gather gold"
    *start, said, correction = server.requests[1]["messages"]
    assert start == server.requests[0]["messages"]
    assert said["role"] == "assistant" and said["content"]
    assert reason in correction["content"] and "gather cards" in correction["content"]
    assert (bot.usage["calls"], bot.usage["unusable_replies"]) == (2, 1)
    assert reason in bot.note


def test_after_the_last_attempt_there_is_an_error_and_no_move(server, view):
    server.default, bot = completion("Hello!"), bot_for(server, attempts=2)
    with pytest.raises(UnusableReplyError, match="2 attempts"):
        act(bot, view)
    assert (len(server.requests), bot.usage["unusable_replies"]) == (2, 2)


@pytest.mark.parametrize(
    "error",
    [
        failure(429, "Rate limit reached for requests", "requests", "rate_limit_exceeded"),
        failure(500, "The server had an error while processing your request"),
        failure(503, "The engine is currently overloaded"),
    ],
)
def test_rate_limits_and_server_errors_are_retried(server, view, error):
    server.script, bot = [error, error, GOLD, error, error, error], bot_for(server, max_retries=2)
    assert act(bot, view) == "gather gold"
    with pytest.raises(ServiceError, match=error[1]["error"]["message"]):
        act(bot, view)
    assert (len(server.requests), bot.usage["calls"], bot.usage["unusable_replies"]) == (6, 1, 0)


@pytest.mark.parametrize(
    "answer",
    [
        *[
            completion(content, reason)
            for reason in ("error", "abort", "content_filter", "unheard_of", None)
            for content in ("Action: gather cards", None)
        ],
        (200, GOLD[1] | {"error": {"code": 502, "message": "The provider is down"}}),
        (200, GOLD[1] | {"choices": [GOLD[1]["choices"][0] | {"error": {"code": 502, "message": "Lost"}}]}),
        with_usage(completion(""), {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": 0}),
    ],
)
def test_a_failure_under_status_200_is_the_services_and_is_paid_for(server, view, answer):
    server.script, bot = [answer, GOLD, answer, answer], bot_for(server, max_retries=1)
    assert act(bot, view) == "gather gold"
    with pytest.raises(ServiceError):
        act(bot, view)
    assert all(request == server.requests[0] for request in server.requests)
    assert [bot.usage[unit] for unit in ("calls", "prompt_tokens", "unusable_replies")] == [4, 4 * PROMPT_TOKENS, 0]


@pytest.mark.parametrize(
    "too_long",
    [
        failure(400, "request (4390 tokens) exceeds the available context size", "exceed_context_size_error", 400),
        failure(500, "the request exceeds the available context size", "exceed_context_size_error", 500),
        failure(400, "max_tokens must be at least 1, got -186.", "BadRequestError", 400),
        failure(200, "This endpoint's maximum context length is 4096 tokens", code=400),
    ],
)
def test_to_ramble_until_the_context_is_full_is_the_models_fault(server, view, too_long):
    server.default = lambda request: too_long if len(request["messages"]) > 2 else completion("la " * 3000, "length")
    bot = bot_for(server, max_retries=0)
    with pytest.raises(UnusableReplyError, match="cut off"):
        act(bot, view)
    assert bot.usage["unusable_replies"] == 3
    server.default = too_long
    with pytest.raises(ServiceError, match=too_long[1]["error"]["message"][:7]):  # The question alone is too long.
        act(bot, view)


def test_a_server_that_does_not_answer_times_out_and_may_have_charged(server, view):
    release, bot = threading.Event(), bot_for(server, timeout=0.05, max_retries=1)
    server.default = lambda request: release.wait(60) and GOLD
    with pytest.raises(ServiceError, match=r"timeout of 0\.05 s"):
        act(bot, view)
    release.set()
    assert (bot.usage["calls"], bot.usage["unmetered_calls"]) == (2, 2)


def test_a_lost_request_is_counted_unless_it_never_left(server, view):
    server.script, bot = [(None, None), failure(504, "Gateway timeout"), GOLD], bot_for(server)
    assert (act(bot, view), bot.usage["calls"], bot.usage["unmetered_calls"]) == ("gather gold", 3, 2)
    with type(server)() as closed:
        bot = bot_for(closed, max_retries=1)
    with pytest.raises(ServiceError, match="cannot be reached"):
        act(bot, view)
    assert bot.usage["calls"] == 0


def test_a_wait_in_the_servers_queue_is_no_timeout(server, view):
    server.slots, server.delay, server.default = threading.Lock(), 0.25, GOLD
    bots = [bot_for(server, timeout=2, max_retries=0) for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(act, bots, [view] * 16)) == {"gather gold"}
    assert server.most_waiting > 8


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b"{", b"null", {"choices": []}, {"error": "no model"}])
def test_a_body_that_is_no_completion_is_the_servers_failure(server, view, body):
    server.script = [(200, body)]
    with pytest.raises(ServiceError, match="did not answer with a chat completion"):
        act(bot_for(server), view)


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"completion_tokens": 70, "total_tokens": 170, "completion_tokens_details": {"reasoning_tokens": 60}}, 70),
        ({"completion_tokens": 10, "total_tokens": 170, "completion_tokens_details": {"reasoning_tokens": 60}}, 70),
        ({"completion_tokens": 10, "total_tokens": None, "prompt_tokens_details": {"cached_tokens": 90}}, 10),
    ],
)
def test_reasoning_and_cached_tokens_are_counted_once(server, view, usage, counted):
    server.script, bot = [with_usage(GOLD, {"prompt_tokens": 100, **usage})], bot_for(server)
    act(bot, view)
    assert +bot.usage == {"calls": 1, "prompt_tokens": 100, "completion_tokens": counted}


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 5}, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_a_call_without_usage_is_counted_as_unmetered(server, view, usage):
    server.script, bot = [with_usage(GOLD, usage)], bot_for(server)
    assert (act(bot, view), +bot.usage) == ("gather gold", {"calls": 1, "unmetered_calls": 1})


def test_a_wrong_path_is_explained(server, view):
    with pytest.raises(ServiceError, match="such as /v1"):
        act(bot_for(server, base_url=server.url.removesuffix("/v1")), view)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"base_url": "127.0.0.1:8080"}, "with its scheme"),
        ({"base_url": None}, "with its scheme"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "cannot hold a password"),
        ({"base_url": f"http://127.0.0.1/v1?key={KEY}"}, "cannot hold a password"),
        ({"api_key": KEY}, "api_key_env"),
        ({"api_key_env": KEY}, "not the key itself"),
        ({"model": ""}, "model must be"),
        ({"prompt": "prompt.txt"}, "{question}"),
        ({"extra_body": {"model": "another"}}, "cannot change `model`"),
        ({"extra_body": {"temperature": 1}, "temperature": 0}, "cannot change `temperature`"),
        ({"attempts": 0}, "attempts"),
        ({"concurrency": 10**6}, "concurrency"),
    ],
)
def test_a_bad_parameter_is_refused_without_quoting_a_key(server, parameters, message):
    with pytest.raises(ValueError, match=message) as caught:
        bot_for(server, **parameters)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("missing", ["base_url", "model"])
def test_there_is_no_default_host_or_model(server, monkeypatch, missing):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    parameters = {"base_url": server.url, "model": "mock"}
    del parameters[missing]
    with pytest.raises(ValueError, match=missing):
        make_agent("llm", **parameters)
