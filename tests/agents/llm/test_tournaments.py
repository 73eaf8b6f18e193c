"""The `llm` bot in real tournaments, against a mock server."""

import json
import shutil
import signal
import threading
import time
from pathlib import Path

import pytest

from citadels_env import Replay
from citadels_experiments.errors import RunError, UserError
from citadels_experiments.referee.reply_log import BudgetError
from citadels_experiments.tournament import run_tournament
from tests.agents.llm.mock_server import (
    COMPLETION_TOKENS,
    KEY,
    PROMPT_TOKENS,
    completion,
    failure,
    some_action,
    with_usage,
)

pytestmark = pytest.mark.integration


def config(server, games=4, rival="greedy", bot=None, **settings):
    agents = {"model": {"type": "llm", "base_url": server.url, "model": "mock", **(bot or {})}, "rival": rival}
    return {
        "games": games,
        "game": {"players": 2, "max_rounds": 1},
        "agents": agents,
        "replays": 0,
        "on_fault": "forfeit",
    } | settings


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_usage_is_summed_and_replies_are_kept_as_text_without_the_key(server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    chat = f"</script><b>{KEY}</b>\n"
    server.key, server.script = KEY, [completion("Hm.")]
    server.default = lambda request: completion(chat + some_action(request)[1]["choices"][0]["message"]["content"])
    results = run_tournament(config(server, replays=1), tmp_path)
    calls = len(server.requests)
    tokens = {"prompt_tokens": calls * PROMPT_TOKENS, "completion_tokens": calls * COMPLETION_TOKENS}
    assert results.summary["agents"]["model"]["usage"] == {"calls": calls, "unusable_replies": 1, **tokens}
    assert f"model: calls {calls}," in (tmp_path / "report.html").read_text()

    replays = [results.replay(game) for game in range(4)]
    notes = [frame.note["reply"] for replay in replays for frame in replay.frames if "reply" in (frame.note or {})]
    assert len(notes) == calls - 1 == len(server.requests) - 1
    assert all("</script><b>[key]</b>\n" in note for note in notes)
    (featured,) = results.summary["replays"]
    assert Replay.load(tmp_path / featured["file"]).frames == replays[featured["game"]].frames
    assert "</script><b>" not in (tmp_path / featured["page"]).read_text()
    assert KEY.encode() not in stored(tmp_path)


def test_games_wait_for_the_server_together_up_to_the_limit(server, tmp_path):
    together = threading.Barrier(5, timeout=120)
    server.script = [lambda request: (together.wait(), some_action(request))[1]] * 5
    server.delay = 0.02
    run_tournament(config(server, games=16, bot={"concurrency": 5}, shard_games=8), tmp_path, workers=3)
    assert server.most_waiting == 5 and not together.broken


def test_a_run_that_stops_for_any_reason_resumes_and_pays_for_no_move_twice(server, tmp_path, monkeypatch, capfd):
    whole = run_tournament(config(server, bot={"concurrency": 1}), tmp_path / "whole")
    calls, out = len(server.requests), tmp_path / "parts"
    server.requests.clear()
    with pytest.raises(BudgetError, match="budget of 6 calls"):
        run_tournament(config(server, budget={"calls": 6}), out)
    assert len(server.requests) == 6 and not (out / "summary.json").exists()

    with (out / "replies.jsonl").open("a") as file:
        file.write('{"version": 1, "game": 0, "st')  # as after a crash
    tokens = 9 * (PROMPT_TOKENS + COMPLETION_TOKENS)
    with pytest.raises(BudgetError, match=f"budget of {tokens} tokens"):
        run_tournament(config(server, bot={"concurrency": 1}, budget={"tokens": tokens}), out)
    assert len(server.requests) == 9

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script = [some_action, failure(401, f"Incorrect API key provided: {KEY}", "invalid_request_error")]
    with pytest.raises(RunError, match=r"'model' got no answer.*refused the key") as caught:
        run_tournament(config(server, bot={"max_retries": 0}), out)
    assert KEY not in str(caught.value) + "".join(capfd.readouterr()) and KEY.encode() not in stored(out)

    resumed = run_tournament(config(server, budget={"calls": calls}), out)
    assert len(server.requests) == calls + 1
    assert resumed.games().equals(whole.games())
    assert resumed.summary["agents"] == whole.summary["agents"]


def test_a_model_that_gives_no_usable_reply_forfeits_or_stops_the_run(server, tmp_path):
    server.default = completion("I like trains.")
    results = run_tournament(config(server, bot={"attempts": 2}), tmp_path / "forfeit")
    model = results.summary["agents"]["model"]
    assert (model["forfeits"], model["wins"], model["usage"]["unusable_replies"]) == (4, 0, 8)
    assert "I like trains." in json.dumps([frame.note for frame in results.replay(0).frames])
    with pytest.raises(UserError, match=r"no usable reply in 3 attempts.*I like trains"):
        run_tournament(config(server, on_fault="stop"), tmp_path / "stop")


def test_a_budget_holds_for_retries_corrections_and_games_that_wait_together(server, tmp_path):
    server.script, server.default = [completion("Action: pass", "error")], completion("Hm.")
    with pytest.raises(BudgetError, match="used 5 calls"):
        run_tournament(config(server, bot={"attempts": 9}, budget={"calls": 5}), tmp_path / "calls")
    assert len(server.requests) == 5

    server.default, server.requests = some_action, []
    with pytest.raises(BudgetError, match="budget of 300 tokens"):
        run_tournament(config(server, games=16, budget={"tokens": 300}), tmp_path / "tokens")
    assert len(server.requests) == 3  # of 107 tokens each


def test_a_budget_of_tokens_stops_a_run_whose_server_reports_none(server, tmp_path):
    server.default = lambda request: with_usage(some_action(request), None)
    with pytest.raises(BudgetError, match="reported no usage"):
        run_tournament(config(server, budget={"tokens": 1000}), tmp_path)
    assert len(server.requests) == 1
    usage = run_tournament(config(server, budget={"calls": 1000}), tmp_path).summary["agents"]["model"]["usage"]
    assert usage["calls"] == usage["unmetered_calls"] == len(server.requests)


def test_nobody_forfeits_for_a_services_failure_even_inside_a_users_bot(server, tmp_path):
    server.default = completion("Action: gather", "error")
    (tmp_path / "mine.py").write_text(
        "from citadels_agents.llm import LLMAgent\n"
        "class Bot:\n"
        "    def act(self, view, rng):\n"
        f"        return LLMAgent({server.url!r}, 'mock', max_retries=0).act(view, rng)\n"
    )
    with pytest.raises(RunError, match=r"'model' got no answer.*finish_reason error"):
        run_tournament(config(server, bot={"max_retries": 0}), tmp_path / "plain")
    with pytest.raises(RunError, match=r"'mine' got no answer.*finish_reason error"):
        run_tournament(config(server, agents={"mine": f"{tmp_path}/mine.py:Bot", "rival": "greedy"}), tmp_path / "own")


def test_a_run_goes_on_from_a_reply_log_of_version_1(server, tmp_path):
    """The sample has all 2 games, and a line that a kill tore."""
    with pytest.raises(BudgetError):
        run_tournament(config(server, games=2, budget={"calls": 0}), tmp_path)
    sample = shutil.copy(Path(__file__).parents[2] / "samples/replies_v1.jsonl", tmp_path / "replies.jsonl")
    answers = Path(sample).read_text().count('"note": "Let me think.')
    results = run_tournament(config(server, games=2), tmp_path)
    assert not server.requests and results.summary["agents"]["model"]["usage"]["calls"] == answers
    assert "Let me think." in json.dumps([frame.note for frame in results.replay(1).frames])


def test_spending_cannot_go_missing_from_the_reply_log(server, tmp_path):
    with pytest.raises(BudgetError):
        run_tournament(config(server, budget={"calls": 3}), tmp_path)
    whole = (log := tmp_path / "replies.jsonl").read_bytes()
    for damaged in (b"", whole[:-20], whole.replace(b'"calls": 1', b'"calls": 0', 1)):
        log.write_bytes(damaged)
        with pytest.raises(UserError, match=r"replies\.jsonl is damaged"):
            run_tournament(config(server, budget={"calls": 3}), tmp_path)
    assert len(server.requests) == 3


def test_a_call_that_ctrl_c_cuts_off_counts_against_the_budget(server, tmp_path):
    stopped = threading.Event()

    def interrupt(request):
        time.sleep(1)  # for the run to hear of the call
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return stopped.wait(60) and some_action(request)

    server.script = [some_action, interrupt]
    with pytest.raises(KeyboardInterrupt):
        run_tournament(config(server, bot={"concurrency": 1}), tmp_path)
    stopped.set()
    with pytest.raises(BudgetError, match="used 3 calls"):
        run_tournament(config(server, budget={"calls": 3}), tmp_path)
    assert len(server.requests) == 3
