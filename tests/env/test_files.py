import pytest

from citadels_env import Game, Replay
from citadels_env.common.files import atomic_path, write_atomic


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_atomic(tmp_path / "result", "old")
    with pytest.raises(OSError, match="full"), atomic_path(tmp_path / "result") as partial:
        partial.write_text("ne")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("result", "old")]


def test_a_replay_that_is_saved_under_the_home_folder_loads_by_the_same_path(tmp_path, monkeypatch):
    replay = Replay.from_game(Game(7))  # while the cache of machine code is in its usual place
    monkeypatch.setenv("HOME", str(tmp_path))
    replay.save("~/game.json")
    assert Replay.load("~/game.json").seed == 7
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]
