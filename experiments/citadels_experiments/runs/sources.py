"""Which files hold a user's own code."""

import ast
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import citadels_agents
import citadels_env
import citadels_experiments

_OURS = [Path(*package.__path__) for package in (citadels_env, citadels_agents, citadels_experiments)]
_BUILT_IN = tuple(os.path.join(str(folder), "") for folder in (*_OURS, sysconfig.get_path("stdlib")))
_INSTALLED = {"site-packages", "dist-packages"}


def is_local(path: str) -> bool:
    """Whether a file is neither ours, nor Python's, nor that of an installed package."""
    return _INSTALLED.isdisjoint(path.split(os.sep)) and not path.startswith(_BUILT_IN)


def source_files(code: object) -> list[str]:
    """The module that defines a user's class or function, even if installed, and the local modules that it imports."""
    files: list[str] = []
    names = [getattr(code, "__module__", "")]
    if names[0].partition(".")[0] in {folder.name for folder in _OURS} | sys.stdlib_module_names:
        return files
    while names:
        module = sys.modules.get(name := names.pop())
        path = os.path.abspath(getattr(module, "__file__", None) or "")
        is_source = module and name != "__main__" and path.endswith(".py") and os.path.isfile(path)
        if module and is_source and path not in files and (not files or is_local(path)):
            files.append(path)
            names += _imports(module, path)
    return files


def _imports(module: ModuleType, path: str) -> Iterator[str]:
    """Every name that may be a module which this one imports."""
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (module.__package__ or not node.level):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))
