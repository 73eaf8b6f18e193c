"""A run that has begun keeps a shipped config as it was then."""

import json

import pytest

from citadels_experiments.config_files import SHIPPED_CONFIGS, loading
from tests.experiments.command_line import run

COMMANDS = {"champion": "tournament", "selfplay_quick": "train", "selfplay_ablation": "study"}


class OpenedError(BaseException):
    pass


@pytest.mark.parametrize("earlier", sorted(SHIPPED_CONFIGS.glob("edition_1/*.yaml")), ids=lambda path: path.stem)
def test_every_command_reads_the_edition_of_its_folder(earlier, tmp_path, monkeypatch, capsys):
    def stop(data, model, source, folder):
        raise OpenedError(folder)

    monkeypatch.setattr(loading, "check_config", stop)
    (tmp_path / "run.json").write_text(json.dumps({"version": 1, "kind": "any", "identity": {}}))
    (command,) = (command for start, command in COMMANDS.items() if earlier.stem.startswith(start))
    for out, folder in ((tmp_path, earlier.parent), (tmp_path / "new", SHIPPED_CONFIGS)):
        with pytest.raises(OpenedError) as opened:
            run(capsys, command, earlier.stem, "--out", str(out))
        assert opened.value.args == (folder,)
