"""Run the `citadels` command, inside the test's process or in a terminal."""

import sys
from typing import NamedTuple

import pexpect
import pytest

from citadels_experiments import cli
from tests.project import environment


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as caught:
        cli.main(list(map(str, arguments)))
    return Result(caught.value.code or 0, *capsys.readouterr())


def in_terminal(*arguments, term):
    """Start the command in a terminal of its own."""
    command = ["-m", "citadels_experiments", *map(str, arguments)]
    return pexpect.spawn(sys.executable, command, env=environment(TERM=term), encoding="utf-8", timeout=300)
