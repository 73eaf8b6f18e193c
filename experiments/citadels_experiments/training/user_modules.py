"""The files of a user's network or loss, which are among the inputs of a run."""

import ast
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from citadels_env.common.files import file_digest
from citadels_experiments.runs.inputs import FILE

_NOT_THE_USERS = {"citadels_env", "citadels_agents", "citadels_experiments", *sys.stdlib_module_names}
_INSTALLED = {"site-packages", "dist-packages"}


def source_digests(code: object) -> dict[str, str]:
    """Hashes, for `Inputs`, of the module that defines a class or function and of the local modules that it imports."""
    digests: dict[str, str] = {}
    names = [getattr(code, "__module__", "")]
    while names:
        name = names.pop()
        module = sys.modules.get(name)
        if module is None or name == "__main__" or name.partition(".")[0] in _NOT_THE_USERS:
            continue
        path = Path(getattr(module, "__file__", None) or "").absolute()
        is_library = digests and not _INSTALLED.isdisjoint(path.parts)
        if path.suffix == ".py" and path.is_file() and not is_library and f"{FILE}{path}" not in digests:
            digests[f"{FILE}{path}"] = file_digest(path)
            names += _imports(module, path)
    return digests


def _imports(module: ModuleType, path: Path) -> Iterator[str]:
    """Every name that may be a module which this one imports."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (module.__package__ or not node.level):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))
