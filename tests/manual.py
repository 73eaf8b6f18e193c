"""Follow a page of the manual as its reader would, in the current folder."""

import re
import shlex
from pathlib import Path

from citadels_experiments import cli

_BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_SMALL_RUN = ["samples=256", "rollout=256", "minibatch=128", "envs=8", "evaluation.games=4", "warm_start.samples=0"]
_SMALL = {
    "tournament": ["--set=games=8", "--workers=1"],
    "train": [f"--set={change}" for change in _SMALL_RUN],
    "study": ["--set=seeds=[1, 2]", "--set=games=8", "--workers=1", *(f"--set=set.{change}" for change in _SMALL_RUN)],
    "exploit": ["--games=8", "--simulations=4", *(f"--set={change}" for change in _SMALL_RUN)],
}


def blocks(page):
    return _BLOCK.findall(page.read_text("utf-8"))


def follow(page, every_command=False):
    """Run each Python block, and save each block that starts with a file's name.

    A `citadels` command is run, cut down to seconds, if a Python block reads its `--out`.
    """
    python = "".join(code for language, code in blocks(page) if language == "python")
    for language, code in blocks(page):
        if name := re.match(r"# (\w+\.(?:py|yaml))\n", code):
            Path(name[1]).write_text(code, "utf-8")
        if language == "python":
            exec(compile(code, f"a block of {page.name}", "exec"), {"__name__": "manual"})
        for line in code.splitlines() if language == "sh" else ():
            command = re.match(r"(?:PYTHONPATH=\. )?citadels (?!.*HOST)(.*)", line)
            out = re.search(r"--out (\S+)", line)
            if command and (every_command or (out and re.search(rf'"{re.escape(out[1])}["/]', python))):
                _run(*shlex.split(command[1], comments=True))


def _run(name, *arguments):
    try:
        cli.main([name, *arguments, *_SMALL.get(name, ())])
    except SystemExit as end:
        assert not end.code, (name, *arguments)
