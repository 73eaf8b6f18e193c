import json
import mimetypes
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from citadels_agents.mcts import MCTSAgent
from citadels_env import Replay
from citadels_experiments.play.replay_page.scenes import scenes
from citadels_experiments.play.web import lobby
from tests.experiments.command_line import run
from tests.experiments.web.servers import ADA, BEN, GREEDY, Person, Site, first_choice, serving
from tests.project import environment

SHORT = {"house_rules": {"city_size": 3}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("games"), hints="mcts,simulations=40") as site:
        yield site


def own_moves(person, seat=0):
    return [frame.action for frame in person.replay().frames if frame.seat == seat]


def test_a_game_is_an_ordinary_replay_with_every_move_saved(site, capsys):
    (ada,) = site.table(GREEDY, ADA, GREEDY, cast="cunning_agents", **SHORT)
    played = []
    while (state := ada.state())["decision"]:
        played.append(first_choice(state))
        ada.move(state)
        assert len(played) > 5 or own_moves(ada, 1) == played
    game = ada.replay().rerun()
    assert own_moves(ada, 1) == played
    assert [seat["score"] for seat in state["scene"]["seats"]] == game.scores
    assert (state["scene"]["table"]["winner"], game.options.numbers.city_size) == (game.winner, 3)
    assert [line[1].removesuffix(" That is you.") for line in state["log"]] == ada.replay().sentences(1)
    assert run(capsys, "replay", site.file(ada.link), "--check").status == 0
    assert ada.link.removeprefix("/seat/") not in site.file(ada.link).read_text()


def test_each_step_of_the_others_comes_with_the_table_as_this_seat_then_saw_it(site):
    (ada,) = site.table(ADA, GREEDY, GREEDY, GREEDY, house_rules={"city_size": 2})
    beats, state = {}, ada.state()
    while state["decision"]:
        state = ada.request("/move?beats", {"ticket": state["ticket"], "action": first_choice(state)}).data
        beats |= dict(state["beats"])
    expected, lines = {}, 0
    for ((table, cast, _, log, *seats),) in scenes(ada.replay(), [0]):
        lines += len(log)
        expected.setdefault(lines, {"table": table, "cast": cast, "seats": seats})
    assert len(beats) > 20
    assert beats == {length: json.loads(json.dumps(expected[length])) for length in beats}


def test_bots_have_names_and_a_word_for_their_strength(site):
    (nameless,) = site.table({}, GREEDY, GREEDY)
    assert nameless.state()["players"][1:] == [{"name": "Aldous", "level": "easy"}, {"name": "Berit", "level": "easy"}]
    assert nameless.replay().names[0] == "Traveller"


def test_scripts_and_styles_keep_their_types_whatever_the_system_says(tmp_path):
    for extension in (".js", ".css"):
        mimetypes.add_type("text/plain", extension)  # as the registry of Windows may
    with serving(tmp_path) as site:
        types = [site.request(path).headers.get_content_type() for path in ("/static/seat.js", "/drawing/table.css")]
    assert types == ["text/javascript", "text/css"]


def test_a_double_click_or_a_stale_tab_moves_once(site):
    ada, ben = site.table(ADA, BEN)
    first, second = (ada, ben) if ada.state()["decision"] else (ben, ada)
    state = first.state()
    assert second.move(second.state(), first_choice(state)).status == 409
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(reply.status for reply in pool.map(first.move, [state] * 8))
    assert statuses == [200] + [409] * 7
    stale = second.state()
    assert second.move(stale).status == 200
    assert second.move(stale, first_choice(second.state())).status == 409  # legal now, but meant for the pick
    assert len(first.replay().actions) == 2


def test_a_begun_move_can_be_taken_back_but_not_sent_again(site):
    people = site.table(ADA, BEN, house_rules={"starting_gold": 9})
    while True:
        person, state = next((person, state) for person in people if (state := person.state())["decision"])
        offered = [choice["action"] for choice in state["decision"]["choices"]]
        if "use magician" in offered:
            break
        person.move(state, next((action for action in offered if action in ("pick magician", "end turn")), offered[0]))
    actions = person.replay().actions
    assert person.request("/back", {"ticket": state["ticket"]}).status == 422
    begun = person.move(state, "use magician").data
    after = person.request("/back", {"ticket": begun["ticket"]}).data
    assert (begun["decision"]["back"], after["decision"]) == (True, state["decision"])
    assert person.replay().actions == actions
    assert person.move(state, "use magician").status == 409


def test_a_waiting_page_is_told_of_a_friends_move(site):
    ada, ben = site.table(ADA, BEN)
    mover, waiter = (ada, ben) if ada.state()["decision"] else (ben, ada)
    state = waiter.state()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(waiter.request, f"?after={state['version']}&log={len(state['log'])}")
        mover.move()
        news = waiting.result().data
    assert news["decision"]["kind"] == "pick"
    assert news["log"][0][1].endswith("picks a character.")


def test_hints_and_the_review_change_nothing(site):
    (ada,) = site.table(ADA, GREEDY, house_rules={"city_size": 1})
    state = ada.state()
    assert ada.request("/review", {}).status == site.request(f"{ada.link}/replay").status == 409
    hint = ada.request("/hint", {"ticket": state["ticket"]}).data
    assert {line["action"] for line in hint["actions"]} == {choice["action"] for choice in state["decision"]["choices"]}
    assert hint["best"] == max(hint["actions"], key=lambda line: line["win"])["action"]
    assert hint["level"] == [line["action"] for line in hint["actions"] if not line["worse"]]
    assert ada.state() == state
    won = ada.finish()["scene"]["table"]["winner"] == 0
    while "review" not in (reply := ada.request("/review", {}).data):
        assert reply["done"] <= reply["total"]
    assert reply["review"]["chances"][-1]["win"] == won
    assert '"viewers":[0]' in site.request(f"{ada.link}/replay").text


def test_other_sites_and_wrong_links_are_refused(site):
    (ada,) = site.table(ADA, GREEDY)
    state = ada.state()
    move = {"ticket": state["ticket"], "action": first_choice(state)}
    path = f"/api{ada.link}/move"
    assert site.request("/", Host="other.example").status == 400
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{site.port + 1}"):
        assert site.request(path, move, Origin=origin).status == 403
    assert site.request(path, move, Content_Type="text/plain").status == 415
    for link in (ada.link[:-1], ada.link[:-32] + "A" * 32, "/seat/" + "0" * 44, "/seat/..%2fgame"):
        assert site.request(f"/api{link}").status == site.request(f"/api{link}/move", move).status == 404
    assert own_moves(ada) == []
    reply = site.request(path, move, Origin=site.url)
    assert (reply.status, reply.headers["Cache-Control"]) == (200, "no-store")
    assert (
        "default-src 'self'" in site.request(ada.link, Host=f"localhost:{site.port}").headers["Content-Security-Policy"]
    )


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        *(
            ({"seats": [ADA, {"bot": bot}]}, 422, "It offers: greedy")
            for bot in ("random", "mine.py:Bot", "greedy,x=1", "runs/quick", "")
        ),
        ({"seats": [ADA, {"bot": {"type": "greedy"}}]}, 422, "seats.1.bot"),
        ({"seats": [ADA, GREEDY], "seed": 1}, 422, "seed"),
        ({"seats": [ADA]}, 422, "at least 2"),
        ({"seats": [ADA] * 9}, 422, "at most 8"),
        ({"seats": [GREEDY, GREEDY]}, 422, "at least one person"),
        ({"seats": [{"name": "x" * 41}, GREEDY]}, 422, "at most 40"),
        ({"seats": [ADA, GREEDY], "cast": "first gam"}, 422, "Did you mean 'first_game'?"),
        (
            {"seats": [ADA, GREEDY], "house_rules": {"city_size": 99}},
            422,
            "districts in a complete city must be a whole",
        ),
        ({"seats": [ADA] * 8, "house_rules": {"city_size": 12}}, 422, "with a city size of 12, 8 players could run"),
        ({"seats": [ADA, BEN], "house_rules": {"districts": {"map_room": {"copies": 2}}}}, 422, "of the Map Room"),
        ({"seats": [ADA, GREEDY], "house_rules": {"districts": [[]]}}, 422, "expected"),
        ({"seats": [ADA, BEN], "house_rules": {"districts": {"museum": {"cost": 2}}}}, 422, "Choose other unique"),
        (b"{", 422, "Invalid JSON"),
        (b"[" * 9000, 422, "Invalid JSON"),
        (b" " * 20_000, 413, ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistaken_table_is_refused_with_the_cause(site, body, status, cause):
    files = os.listdir(site.folder)
    reply = site.request("/api/tables", body)
    assert (reply.status, cause in reply.text, os.listdir(site.folder)) == (status, True, files), reply.text


def test_a_full_server_refuses_a_table_until_one_is_finished_or_idle(tmp_path, monkeypatch):
    with serving(tmp_path, max_tables=1) as site:
        (ada,) = site.table(ADA, GREEDY, house_rules={"city_size": 1})
        assert site.request("/api/tables", {"seats": [BEN, GREEDY]}).status == 429
        end = ada.finish()
        (ben,) = site.table(BEN, GREEDY)
        assert ben.move().status == 200
        ben.state()
        assert ada.request().status == 429
        monkeypatch.setattr(lobby, "IDLE_SECONDS", -1)
        assert ada.state()["scene"] == end["scene"]
        assert ben.state()["ticket"] == 1


def test_a_failing_bot_gets_a_stand_in_and_its_words_stay_on_the_server(tmp_path, caplog):
    (tmp_path / "mine.py").write_text(
        "class Loud:\n    def act(self, view, rng): raise RuntimeError(f'my hand is {view.hand}')\n"
    )
    with serving(tmp_path, bots=[f"{tmp_path}/mine.py:Loud"]) as site:
        assert str(tmp_path) not in site.request("/api/offer").text
        (ada,) = site.table(ADA, {"bot": "Loud"}, house_rules={"city_size": 1})
        state = ada.finish()
    assert state["notices"] == ["Berit could not move, so a medium bot plays that seat."]
    assert "my hand is" in caplog.text
    assert "my hand is" not in json.dumps(state)


def test_a_bot_that_thinks_too_long_gets_a_stand_in(tmp_path, monkeypatch, caplog):
    with serving(tmp_path, bots=["mcts,simulations=5"], seconds=1) as site:
        (ada,) = site.table(ADA, {"bot": "mcts"})
        state, release = ada.state(), Event()
        monkeypatch.setattr(MCTSAgent, "search", lambda *_: release.wait())
        while not state["notices"]:
            ada.move(state)
            state = ada.state()
        release.set()
    assert "took longer than 1 seconds" in caplog.text


def test_a_saved_game_cannot_choose_its_bot_and_a_damaged_one_tells_nothing(tmp_path):
    with serving(tmp_path) as site:
        (ada,), (ben,) = site.table(ADA, GREEDY), site.table(BEN, GREEDY)
        edited, damaged = site.file(ada.link), site.file(ben.link)
        with serving(tmp_path) as second:
            assert Person(second, ada.link).request().status == 423
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    saved = json.loads(edited.read_text())
    saved["steps"][0]["note"]["play"]["bots"][1] = f"{tmp_path}/mine.py:Bot"
    edited.write_text(json.dumps(saved))
    damaged.write_text(damaged.read_text()[:-100])
    with serving(tmp_path) as site:
        assert "a medium bot plays that seat" in Person(site, ada.link).state()["notices"][0]
        assert Person(site, ben.link).request()[:2] == (
            423,
            "This game cannot be opened. The server's terminal says why.",
        )
    assert not (tmp_path / "ran").exists()


def test_mistaken_options_exit_2(site, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    for options, cause in [
        (["--port", site.port], "cannot listen on 127.0.0.1"),
        (["--port", "0", "--bot", "gredy"], "Did you mean 'greedy'?"),
        (["--port", "0", "--bot", "greedy,depth=2"], "takes no parameters"),
        (["--port", "0", "--games", "file"], "cannot save games in file"),
        (["--allow-host", "*"], "bare name"),
        (["--move-seconds", "nan"], "above 0"),
    ]:
        result = run(capsys, "serve", *options)
        assert (result.status, cause in result.err, os.listdir()) == (2, True, ["file"]), result.err


@contextmanager
def command(folder):
    options = ["--port", "0", "--games", folder, "--bot", "greedy", "--hints", "greedy"]
    arguments = [sys.executable, "-m", "citadels_experiments", "serve", *options]
    with subprocess.Popen(
        arguments, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process, Site(int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1]), folder)
        finally:
            process.kill()


@pytest.mark.integration
def test_a_killed_server_loses_nothing_and_sigterm_stops_it_cleanly(tmp_path):
    with command(tmp_path) as (_, site):
        ada, ben = site.table(ADA, GREEDY, BEN)
        for _ in range(12):
            next(person for person in (ada, ben) if person.state()["decision"]).move()
        before = [person.state() for person in (ada, ben)]
    with command(tmp_path) as (process, site), ThreadPoolExecutor(1) as pool:
        people = [Person(site, person.link) for person in (ada, ben)]
        after = [person.state() for person in people]
        for key in ("scene", "hand", "log", "ticket"):
            assert [state[key] for state in after] == [state[key] for state in before]
        pool.submit(people[0].request, f"?after={after[0]['version']}")
        people[1].state()
        process.send_signal(signal.SIGTERM)
        assert (process.wait(60), process.stderr.read()) == (130, "")
    (file,) = tmp_path.iterdir()
    assert Replay.load(file).rerun().actor in (0, 2)
