import pytest

from citadels_experiments import commands
from tests.experiments.command_line import run
from tests.project import modules_loaded_by


@pytest.mark.parametrize(
    ("raised", "status", "message"),
    [
        (r"UserError('no [bold]such\x1b[0m bot')", 2, "Error: no [bold]such\\x1b[0m bot\n"),
        ("OSError(28, 'No space left on device')", 1, "No space left"),
        ("KeyboardInterrupt", 130, ""),
    ],
)
def test_a_failing_subcommand_exits_with_a_plain_message(tmp_path, monkeypatch, capsys, raised, status, message):
    name = f"fail{status}"
    source = f"from citadels_experiments.errors import UserError\ndef command():\n    raise {raised}\n"
    (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.setattr(commands, "__path__", [str(tmp_path)])
    result = run(capsys, name)
    assert result.status == status
    assert message in result.err


def test_start_up_does_not_import_torch():
    assert "torch" not in modules_loaded_by("from citadels_experiments.cli import build_app; build_app()")
