"""The server's saved games: what a full disk, a restart and an earlier release leave."""

import hashlib
import json
import shutil
import stat

import pytest

from citadels_env import Game, Replay
from citadels_experiments.play.web import folder
from tests.experiments.web.servers import ADA, BEN, GREEDY, Person, full_disk, saved_table, serving
from tests.project import SAMPLES


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_move_that_cannot_be_saved_is_refused_and_can_be_made_later(tmp_path, monkeypatch):
    with serving(tmp_path) as site:
        (ada,) = site.table(ADA, GREEDY)
        state, actions = ada.state(), ada.replay().actions
        with full_disk(monkeypatch):
            refusal = ada.move(state)
            assert site.request("/api/tables", {"seats": [BEN, GREEDY]}).status == 507
        assert (refusal.status, "No space left" in refusal.text) == (507, True)
        assert (ada.state(), ada.replay().actions) == (state, actions)
        after = ada.move(state).data
    assert len(list(tmp_path.iterdir())) == 1
    with serving(tmp_path) as site:
        assert Person(site, ada.link).state()["scene"] == after["scene"]


def test_bots_moves_that_cannot_be_saved_are_not_shown_until_they_are(tmp_path, monkeypatch):
    with serving(tmp_path) as site:
        ada, _ = site.table(ADA, BEN)
        while ada.state()["decision"]:
            ada.move()
        file, lines = site.file(ada.link), len(ada.state()["log"])
    saved = json.loads(file.read_text())
    saved["steps"][0]["note"]["play"]["bots"][1] = "greedy"
    file.write_text(json.dumps(saved))
    with serving(tmp_path) as site:
        ada = Person(site, ada.link)
        with full_disk(monkeypatch):
            state = ada.request().data
            while not state["trouble"]:
                state = ada.request(f"?after={state['version']}").data
            assert (len(state["log"]), state["decision"]) == (lines, None)
        state = ada.state()
        assert (state["trouble"], len(state["log"])) == (None, len(ada.replay().sentences(0)))
        assert state["decision"]


def test_back_is_still_there_after_a_restart(tmp_path):
    players = [{"gold": 5, "characters": ["warlord"]}, {"city": ["tavern"]}]
    link, _ = saved_table(tmp_path, Game.from_position({"players": players}))
    with serving(tmp_path) as site:
        for action in ("use warlord", "seat +1"):
            Person(site, link).move(action=action)
    tickets = []
    for kind in ("rank8_district", "rank8_seat", "turn"):
        with serving(tmp_path) as site:
            state = Person(site, link).state()
            assert (state["decision"]["kind"], state["decision"]["back"]) == (kind, kind != "turn")
            tickets.append(state["ticket"])
            Person(site, link).request("/back", {"ticket": state["ticket"]})
    assert tickets == [2, 3, 4]


def test_a_game_against_champion_goes_on_after_restarts_as_if_unbroken(tmp_path):
    games = []
    for name, sittings in (("whole", [12]), ("broken", [2] * 6)):
        link = None
        for moves in sittings:
            with serving(tmp_path / name, bots=["champion,simulations=20"]) as site:
                link = link or site.links(ADA, *[{"bot": "champion"}] * 2)[0]
                for _ in range(moves):
                    Person(site, link).move()
                Person(site, link).state()
                replay = Person(site, link).replay()
        games.append([(frame.action, frame.note) for frame in replay.frames[1:]])
    assert games[0] == games[1]
    assert replay.frames[-1].position["round"] > 1


def test_games_and_their_folder_are_the_owners_alone(tmp_path):
    new, old, shared = (tmp_path / name for name in ("new", "old", "shared"))
    for place in (old, shared):
        place.mkdir(0o755)
        (place / "game-0123456789ab.json").touch(0o644)
    (shared / "notes.txt").touch(0o644)
    for place in (new, old, shared):
        folder.prepare(place)
    with serving(new) as site:
        (ada,) = site.table(ADA, GREEDY)
        ada.move()
    assert [mode(path) for path in tmp_path.glob("*/game-*")] == [0o600] * 3
    assert [mode(path) for path in (new, old, shared, shared / "notes.txt")] == [0o700, 0o700, 0o755, 0o644]


def test_the_links_of_a_game_from_the_last_release_still_open(tmp_path):
    tokens = ["0123456789ab" + letter * 32 for letter in "AB"]
    saved = json.loads((SAMPLES / "saved_game_v2.json").read_text())
    hashes = [hashlib.sha256(token.encode()).hexdigest() for token in tokens]
    saved["steps"][0]["note"]["play"] |= {"bots": [None, None], "tickets": [5, 2], "link_hashes": hashes}
    (tmp_path / "game-0123456789ab.json").write_text(json.dumps(saved))
    for tickets in ([5, 2], [6, 2]):
        with serving(tmp_path) as site:
            people = [Person(site, f"/seat/{token}") for token in tokens]
            assert [person.state()["ticket"] for person in people] == tickets
            assert people[0].move().status == 200


@pytest.mark.parametrize(("route", "seat"), [("seat", 0), ("join", 1)])
def test_the_key_and_the_invitation_of_a_version_3_game_open(tmp_path, route, seat):
    file = shutil.copy(SAMPLES / "served_game_v3.json", tmp_path / "game-0123456789ab.json")
    with serving(tmp_path) as site:
        link = f"/{route}/0123456789ab{route * 8}"
        person = Person(site, link) if route == "seat" else site.join(link)
        state = person.state()
        assert [line[1] for line in state["log"]] == Replay.load(file).sentences(seat)
        assert bool(state["decision"]) == (seat == 1)
