"""Invitations, absent friends and rematches."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from citadels_experiments.play.web import friends
from tests.experiments.web.servers import ADA, BEN, GREEDY, Person, serving

SHORT = {"house_rules": {"city_size": 1}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("games")) as site:
        yield site


@pytest.fixture
def a_minute_passes(monkeypatch):
    return lambda: monkeypatch.setattr(friends, "PATIENCE_SECONDS", -1)


def finish(*people):
    while mover := next((person for person in people if person.state()["decision"]), None):
        assert mover.move().status == 200


def test_an_invitation_works_once_and_is_never_a_key(site):
    own, invitation = site.links(ADA, BEN, GREEDY)
    as_key = Person(site, invitation.replace("/join/", "/seat/"))
    for _ in range(2):  # Looking does not use it up.
        assert site.request(f"/api{invitation}").data["seat"] == 1
    assert as_key.request().status == 404
    with ThreadPoolExecutor(4) as pool:
        replies = sorted(pool.map(site.request, [f"/api{invitation}"] * 4, [{"name": "Benno"}] * 4), key=lambda r: r[0])
    assert [reply.status for reply in replies] == [200, 410, 410, 410]
    ada, ben = Person(site, own), Person(site, replies[0].data["link"])
    assert (ben.request("/guide").data["seat"], as_key.request().status) == (1, 404)
    assert site.request(f"/api{own.replace('/seat/', '/join/')}", {}).status == 410
    assert [player["name"] for player in ada.state()["players"][:2]] == ["Ada", "Benno"]
    for text in (json.dumps(ada.state()), ada.request("/guide").text, site.file(own).read_text()):
        assert ben.link[-32:] not in text
        assert invitation[-32:] not in text


def test_nobody_can_be_invited_to_the_seat_of_a_bot_or_of_somebody_who_is_there(site):
    ada, _ = site.table(ADA, BEN, GREEDY)
    for route in ("/invite", "/seat_bot"):
        assert [ada.request(route, {"seat": seat}).status for seat in (-1, 0, 1, 2, 3)] == [409] * 5


def test_a_new_invitation_ends_the_old_one_and_then_the_old_key(site, a_minute_passes):
    own, first = site.links(ADA, BEN)
    ada = Person(site, own)
    second = ada.request("/invite", {"seat": 1}).data["link"]
    assert site.request(f"/api{first}", {}).status == 410
    ben = site.join(second)
    hand = ben.state()["hand"]
    a_minute_passes()
    third = ada.request("/invite", {"seat": 1}).data["link"]
    assert ben.request().status == 200
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ben.request, f"?after={ben.state()['version']}")
        again = site.join(third, name="Somebody else")
        assert waiting.result().status == 404
    assert (again.state()["hand"], again.state()["players"][1]["name"]) == (hand, "Ben")
    assert ada.state()["notices"] == [
        "Ada has made a new invitation for Ben.",
        "The seat of Ben was taken through a new invitation.",
    ]


def test_an_invitation_is_void_once_its_friend_is_back(site, monkeypatch):
    ada, _ = site.table(ADA, BEN)
    with monkeypatch.context() as patch:
        patch.setattr(friends, "PATIENCE_SECONDS", -1)
        invitation = ada.request("/invite", {"seat": 1}).data["link"]
    assert site.request(f"/api{invitation}", {}).status == 409


def test_a_bot_plays_for_a_friend_who_never_came_until_they_do_even_after_a_restart(tmp_path):
    with serving(tmp_path) as site:
        own, invitation = site.links(ADA, BEN)
        ada = Person(site, own)
        assert ada.request("/seat_bot", {"seat": 1}).status == 200
        assert [ada.move().status for _ in range(4)] == [200] * 4
    with serving(tmp_path) as site:
        ada = Person(site, own)
        assert (ada.move().status, ada.state()["notices"]) == (200, [])
        ben = site.join(invitation)
        while ada.state()["decision"]:
            ada.move()
        assert ben.move().status == 200
        assert ben.state()["log"][2][1].startswith("Round 1")


def test_a_friend_takes_their_seat_back_from_a_bot(site, a_minute_passes):
    ada, ben = site.table(ADA, BEN)
    a_minute_passes()
    assert ada.request("/seat_bot", {"seat": 1}).status == 200
    assert ben.request("/seat_bot", {"seat": 0}).status == 409  # or nobody would be left
    assert ada.move().status == 200
    assert ben.state()["players"][1]["stand_in"]
    assert ben.request("/take_over", {}).status == 200
    while ada.state()["decision"]:
        ada.move()
    assert ben.move().status == 200


def test_a_rematch_seats_the_same_players_each_with_a_key_of_their_own(site):
    ada, ben = site.table(ADA, GREEDY, BEN, cast="cunning_agents", **SHORT)
    assert ada.request("/rematch", {}).status == 409
    finish(ada, ben)
    new_ben = Person(site, ben.request("/rematch", {}).data["link"])
    assert (ada.state()["rematch"], new_ben.state()["players"][0]["status"]) == (True, "invited")
    new_ada = Person(site, ada.request("/rematch", {}).data["link"])
    assert ada.request("/rematch", {}).data["link"] == new_ada.link
    assert [person.request("/guide").data["seat"] for person in (new_ada, new_ben)] == [0, 2]
    old, new = ada.replay(), new_ben.replay()
    assert (new.names, new.options) == (old.names, old.options)
    assert (new.seed != old.seed, site.file(new_ada.link)) == (True, site.file(new_ben.link))
