"""What produced a result: versions and commit."""

import json
import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from citadels_env import ENV_VERSION

_DISTRIBUTION = "citadels-env"


def provenance(*libraries: str) -> dict[str, Any]:
    """Plain data to store beside a result. `libraries` names further distributions that it depends on."""
    return {
        "env_version": ENV_VERSION,
        "commit": _checkout_commit() or _installed_commit(),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "packages": {name: _version(name) for name in (_DISTRIBUTION, "numpy", "numba", *libraries)},
    }


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _checkout_commit() -> str | None:
    """The commit of our own checkout (with `-dirty` if it has edits), never of a project we are installed in."""
    root = Path(__file__).resolve().parents[3]
    if not (root / ".git").exists() or not (root / "citadels_env").is_dir():
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=10).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None


def _installed_commit() -> str | None:
    """The commit that pip recorded, if it installed us from a git URL."""
    try:
        origin = metadata.distribution(_DISTRIBUTION).read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return None
    return json.loads(origin or "{}").get("vcs_info", {}).get("commit_id")
