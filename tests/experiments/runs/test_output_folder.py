import errno

import pytest

from citadels_experiments.errors import UserError
from citadels_experiments.runs.output_folder import claim_folder
from tests.experiments.tournaments import contents


def test_the_same_identity_resumes(tmp_path):
    for expected in (False, True):
        with claim_folder(tmp_path / "a" / "b", "test", {"seats": (1, 2)}) as resumed:
            assert resumed is expected


def test_another_identity_is_refused_by_its_difference(tmp_path):
    with claim_folder(tmp_path, "test", {"game": {"players": 4}}):
        pass
    before = contents(tmp_path)
    with (
        pytest.raises(UserError, match=r"game\.players is 4 there and 5 here"),
        claim_folder(tmp_path, "test", {"game": {"players": 5}}),
    ):
        pass
    assert contents(tmp_path) == before


def test_a_run_in_progress_is_refused(tmp_path):
    with claim_folder(tmp_path, "test", {}), pytest.raises(UserError, match="in progress"):
        claim_folder(tmp_path, "test", {}).__enter__()


@pytest.mark.parametrize("name", ["summary.json", "run.json"])
def test_files_of_unknown_origin_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=name), claim_folder(tmp_path, "test", {}, ["summary.json"]):
        pass
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(UserError, match="a file is in the way"), claim_folder(tmp_path / "out", "test", {}):
        pass


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_a_note_and_no_stale_lock(tmp_path, monkeypatch, capsys, number):
    def refuse(*_):
        raise OSError(number, "no locks here")

    monkeypatch.setattr("fcntl.flock", refuse)
    for resumed in (False, True):
        with claim_folder(tmp_path, "tournament", {"seed": 1}) as found:
            assert found == resumed
        assert "has no file locks" in capsys.readouterr().err
