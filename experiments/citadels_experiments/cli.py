"""The `citadels` command. Each module of `commands/` is one subcommand, run by its `command` function."""

import functools
import importlib
import io
import pkgutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from citadels_env.common.files import user_path
from citadels_experiments import commands
from citadels_experiments._support.text import printable
from citadels_experiments.errors import RunError, UserError

FAILED, MISTAKE, INTERRUPTED = 1, 2, 130


def build_app(wanted: str | None = None) -> typer.Typer:
    """The application. When `wanted` names a subcommand, the others are not imported, so that it starts sooner."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def citadels() -> None:
        """A research environment for the card game Citadels."""

    names = [module.name for module in pkgutil.iter_modules(commands.__path__) if not module.name.startswith("_")]
    for name in [wanted] if wanted in names else names:
        app.command(name)(_with_user_paths(importlib.import_module(f"{commands.__name__}.{name}").command))
    return app


def _with_user_paths(command: Callable[..., object]) -> Callable[..., object]:
    def expanded(value: object) -> object:
        if isinstance(value, list):
            return [expanded(item) for item in value]
        return user_path(value) if isinstance(value, Path) else value

    @functools.wraps(command)
    def run(**arguments: object) -> object:
        return command(**{name: expanded(value) for name, value in arguments.items()})

    return run


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold letters that the terminal's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(arguments[0] if arguments else None)(arguments, prog_name="citadels")
    except UserError as error:
        _exit(error, MISTAKE)
    except (RunError, OSError) as error:
        _exit(error, FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _exit(error: Exception, status: int) -> NoReturn:
    print(f"Error: {printable(str(error))}", file=sys.stderr)
    sys.exit(status)
