import pytest

from citadels_env.common.files import atomic_path, write_atomic


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_atomic(tmp_path / "result", "old")
    with pytest.raises(OSError, match="full"), atomic_path(tmp_path / "result") as partial:
        partial.write_text("ne")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("result", "old")]
