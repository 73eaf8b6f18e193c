"""What the commands share that run a config into a folder, on local workers or a cluster."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from citadels_experiments._support.text import printable
from citadels_experiments.errors import RunError

Results = TypeVar("Results")


@contextmanager
def resumable(advice: str) -> Iterator[None]:
    """If a run in this block is cut short, give the `advice` on what is kept and how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        print(f"Interrupted. {printable(advice)}", file=sys.stderr)
        raise
    except (OSError, RunError) as error:
        raise RunError(f"{error}\n{advice}") from None


def run_resumably(
    name: str,
    run: Callable[..., Results],
    kept: str,
    config: str,
    out: Path,
    workers: int | None,
    scheduler: str | None,
    overrides: list[str] | None,
) -> Results:
    """Call `run` for the command `name`. If it is cut short, say what is `kept` and how to resume."""
    words = ["citadels", name, config, "--out", str(out)]
    words += [word for override in overrides or () for word in ("--set", override)]
    words += ["--workers", str(workers)] if workers else ["--scheduler", scheduler] if scheduler else []
    with resumable(f"The {kept} saved so far are kept. To resume: {shlex.join(words)}"):
        return run(config, out, workers=workers or 1, scheduler=scheduler, overrides=overrides or (), progress=True)
