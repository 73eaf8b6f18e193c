"""What produced a result: versions and commit."""

import platform
from importlib import metadata
from typing import Any

from citadels_env import ENV_VERSION
from citadels_experiments.runs.commit import commit

_DISTRIBUTION = "citadels-env"


def provenance(*libraries: str) -> dict[str, Any]:
    """Plain data to store beside a result. `libraries` names further distributions that it depends on."""
    return {
        "env_version": ENV_VERSION,
        "commit": commit(),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "packages": {name: _version(name) for name in (_DISTRIBUTION, "numpy", "numba", *libraries)},
    }


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
