"""Reading and checking users' YAML and JSON."""

from citadels_experiments.config_files.loading import (
    SHIPPED_CONFIGS,
    Settings,
    apply_overrides,
    check_config,
    find_config,
    load_config,
    read_config,
    read_mapping,
)

__all__ = [
    "SHIPPED_CONFIGS",
    "Settings",
    "apply_overrides",
    "check_config",
    "find_config",
    "load_config",
    "read_config",
    "read_mapping",
]
