import json

import pytest

from citadels_env import Event, Game, Replay, ReplayError
from citadels_env.engine.codes import Happening
from citadels_env.replays import Recording
from tests.env.random_play import moments, play_on
from tests.env.stress import random_options
from tests.project import SAMPLES

SAMPLE = SAMPLES / "replay_v1.json"


@pytest.mark.parametrize("number", range(7))
def test_a_saved_replay_reproduces_its_game(tmp_path, number):
    game = play_on(Game(number, **random_options(number)), steps=120 if number else 10**6)
    Replay.from_game(game).save(tmp_path / "game.json")
    again = Replay.load(tmp_path / "game.json").rerun()
    assert (again.position(), again.events(), again.history) == (game.position(), game.events(), game.history)
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


def test_a_recording_describes_and_writes_each_step_once(tmp_path, monkeypatch):
    game, recording, described = Game(0), Recording(tmp_path / "game.json"), []
    recording.save(game, "ABCD", {}, None)
    monkeypatch.setattr(Game, "position", lambda self, real=Game.position: described.append(0) or real(self))
    inode = recording.path.stat().st_ino
    for _ in range(20):
        before = recording.path.read_bytes()
        recording.save(play_on(game, steps=3), "ABCD", {4: "noted"}, None)
        assert recording.path.read_bytes().startswith(before[:-3])
    assert (len(described), recording.path.stat().st_ino) == (60, inode)
    assert json.loads(recording.path.read_text()) == Replay.from_game(game, "ABCD", {4: "noted"}).as_dict()


def test_a_recording_that_is_stopped_while_it_grows_keeps_what_it_had_but_a_cut_one_is_refused(tmp_path):
    game, recording = play_on(Game(0), steps=2), Recording(path := tmp_path / "game.json")
    recording.save(game, "ABCD", {}, None)
    before, saved = path.read_bytes(), Replay.load(path)
    recording.save(play_on(game, steps=2), "ABCD", {}, None)
    after = path.read_bytes()
    for size in [*range(len(before), len(after), 999), len(after) - 2]:
        path.write_bytes(before + after[len(before) : size])
        assert Replay.load(path) == saved
        path.write_bytes(after[:size])
        with pytest.raises(ReplayError, match="not valid JSON"):
            Replay.load(path)
    path.unlink()
    recording.save(game, "ABCD", {}, None)
    assert Replay.load(path) == Replay.from_game(game, "ABCD")


def test_a_game_from_a_position_is_replayed_from_there():
    game = Game.from_position({"players": [{"name": "North", "gold": 9, "characters": ["king"]}, {}]}, seed=3)
    replay = Replay.from_dict(json.loads(json.dumps(Replay.from_game(play_on(game, steps=30)).as_dict())))
    assert replay.names == ("North", "Player 1")
    assert replay.rerun().position() == game.position()


def test_a_version_1_replay_still_opens_and_runs():
    replay = Replay.load(SAMPLE)
    assert replay.names == ("first", "second")
    assert replay.frames[1].note == {"policy": {replay.actions[0]: 1.0}}
    assert replay.rerun().position() == replay.frames[-1].position
    assert "second picks a character." in replay.sentences(0)
    assert "second picks a character." not in replay.sentences()


def test_a_version_1_replay_begins_where_its_position_was_taken_to_be_and_tells_of_no_empty_payment():
    replay = Replay.load(SAMPLES / "replay_v1_from_position.json")
    assert replay.first_game().decision == "turn"  # The position was of a player choosing a card.
    assert replay.rerun().cities == [[], ["temple"]]
    assert not [sentence for sentence in replay.sentences() if "pays" in sentence]
    assert Replay.from_dict(replay.as_dict()) == replay
    assert Game.from_position(replay.frames[-2].position).decision == "rank8_district"


def test_a_version_2_replay_still_opens_and_runs():
    assert Replay.load(SAMPLES / "replay_v2.json").rerun().decision == "wizard_build"


def test_a_replay_can_begin_at_any_moment():
    for game in moments()[::40]:
        for position in (game.position(), game.view(0).position()):
            played = play_on(Game.from_position(position, seed=3), steps=5)
            plain = json.loads(json.dumps(Replay.from_game(played).as_dict()))
            assert Replay.from_dict(plain).rerun().position() == played.position()


def test_a_sampled_world_has_no_replay():
    with pytest.raises(ReplayError, match="no past"):
        Replay.from_game(Game(0).view(0).sample_world(0))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda r: r["steps"][3].update(action="end turn"), "step 3: seat . cannot play 'end turn'"),
        (lambda r: r["steps"][3].update(action=7), "step 3: the action must be a name"),
        (lambda r: r["steps"][2].pop("events"), "step 2: 'events' is missing"),
        (lambda r: r["steps"][2]["events"][0].update(kind="dance"), "step 2: unknown kind"),
        (lambda r: r["steps"][2]["events"][0].update(seat=-1), "step 2: an event's seat must be .* from 0 to 1"),
        (lambda r: r["steps"][2]["events"].pop(), "step 2: .* stored events"),
        (lambda r: r["steps"][4]["position"]["players"][0].update(gold=50), "step 4: .* stored position"),
        (lambda r: r["steps"][4]["position"].update(deck=["moat"]), "step 4: .*unknown district"),
        (lambda r: r["steps"].__setitem__(5, None), "step 5"),
        (lambda r: r["steps"].pop(2), "step 2"),
        (lambda r: r.update(seed=99), "step 0"),
        (lambda r: r.update(env_version=7), "step 0: .*can be shown but not run"),
        (lambda r: r.update(version=3), "has version 3"),
        (lambda r: r.pop("format"), "not a Citadels replay"),
    ],
)
def test_a_damaged_or_foreign_replay_names_the_step(damage, message):
    plain = json.loads(SAMPLE.read_text())
    damage(plain)
    with pytest.raises(ReplayError, match=message):
        Replay.from_dict(plain).rerun()


def test_a_cut_off_file_names_the_step(tmp_path):
    text = SAMPLE.read_text()
    (tmp_path / "cut.json").write_text(text[: text.rindex('"events"')])
    with pytest.raises(ReplayError, match=f"not valid JSON at step {len(json.loads(text)['steps']) - 1}"):
        Replay.load(tmp_path / "cut.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_replay_saved_again_by_an_editor_opens(tmp_path, encoding):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()), indent=2), encoding, newline="\r\n")
    assert Replay.load(tmp_path / "game.json") == Replay.load(SAMPLE)


def test_every_kind_of_event_happens_and_has_a_sentence():
    examples = {event.kind: event for game in moments()[::2] for event in play_on(game).events()}
    assert set(examples) == {kind.name.lower() for kind in Happening}
    for event in examples.values():
        assert str(event).endswith(".")
        assert "None" not in str(event)
        assert Event.from_dict(event.as_dict()) == event
