"""The commit that this code comes from. The wheel's build runs this file alone, so it imports none of our packages."""

import subprocess
from pathlib import Path

RECORD = Path(__file__).resolve().with_name("commit.txt")  # only in a built package


def commit() -> str | None:
    """With `-dirty` if the checkout had edits. It is never the commit of a project that we are installed in."""
    if RECORD.exists():
        return RECORD.read_text("ascii")
    root = RECORD.parents[3]
    if not (root / ".git").exists() or not (root / "citadels_env").is_dir():
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=10).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None
