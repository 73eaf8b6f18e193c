"""Reading and checking users' YAML and JSON."""

from citadels_env.common.overrides import with_value
from citadels_experiments.config_files.loading import (
    MAX_BYTES,
    SHIPPED_CONFIGS,
    Settings,
    apply_overrides,
    check_config,
    find_config,
    load_config,
    read_config,
    read_mapping,
)
from citadels_experiments.errors import check_version

__all__ = [
    "MAX_BYTES",
    "SHIPPED_CONFIGS",
    "Settings",
    "apply_overrides",
    "check_config",
    "check_version",
    "find_config",
    "load_config",
    "read_config",
    "read_mapping",
    "with_value",
]
