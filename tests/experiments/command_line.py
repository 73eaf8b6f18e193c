"""Run the `citadels` command inside the test's process."""

from typing import NamedTuple

import pytest

from citadels_experiments import cli


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as caught:
        cli.main(list(map(str, arguments)))
    return Result(caught.value.code or 0, *capsys.readouterr())
