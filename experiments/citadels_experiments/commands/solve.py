"""`citadels solve`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from citadels_env.catalogue.presets import PRESETS, VARIANTS
from citadels_env.common.files import user_path
from citadels_env.common.names import find_name, suggest
from citadels_experiments.commands._options import Overrides
from citadels_experiments.config_files import apply_overrides, check_config, read_mapping
from citadels_experiments.errors import UserError


def command(
    game: Annotated[str, typer.Argument(help="tiny, mini, or a YAML file with the options of your own under `game`.")],
    out: Annotated[Path | None, typer.Option(help="The folder, which is then a bot.", show_default="runs/GAME")] = None,
    overrides: Overrides = None,
) -> None:
    """Find an equilibrium of a small two-player game."""
    # Imported here, so that `citadels --help` does not wait for scipy.
    from citadels_experiments.reports.content import Lines
    from citadels_experiments.reports.terminal import print_report
    from citadels_experiments.runs.files import REPORT
    from citadels_experiments.solving.report import report_of
    from citadels_experiments.solving.solve import SolveConfig, solve

    config = check_config(apply_overrides(_settings(game), overrides or ()), SolveConfig, game)
    folder = out or Path("runs", Path(game).stem)
    report = report_of(solve(config, folder, progress=True))
    print_report(
        report, [section for section in report.sections if not isinstance(section.table, Lines)], folder / REPORT
    )


def _settings(game: str) -> dict[str, Any]:
    if user_path(game).is_file():
        return read_mapping(game)
    if name := find_name(game, [*VARIANTS, *PRESETS]):
        return {"game": {"variant": name} if name in VARIANTS else {"players": 2, "cast": name}}
    raise UserError(f"{game}: no such file, and no small game has that name. {suggest(game, VARIANTS)}")
