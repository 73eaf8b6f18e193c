"""Loading the code of a user's bot from the bytes that were read when its run began."""

import contextlib
import hashlib
import importlib
import importlib.util
import linecache
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from citadels_env.common.files import write_atomic
from citadels_env.compiling import cache


class SourceFile(NamedTuple):
    file: str
    code: bytes


carried: dict[str, SourceFile] = {}
"""Files that came from another machine with a task, by the name that its config uses for them."""

_bot_folders: list[str] = []  # those that were added to sys.path


def find_source(module: str, folders: Sequence[str]) -> SourceFile | None:
    """The file that `mine.py` or `mine` names in these folders, if there is one."""
    if module in carried:
        return carried[module]
    relative = os.path.expanduser(module if module.endswith(".py") else f"{module}.py")
    for file in (Path(folder, relative) for folder in folders if module):
        try:
            if os.path.isfile(file):
                return SourceFile(str(file), file.read_bytes())
        except OSError as error:
            raise ValueError(f"cannot read {file}: {error.strerror}") from None
    return None


def import_from(folders: Sequence[str]) -> None:
    """Let imports find what is in these folders: after installed modules, and before the folders of other bots."""
    own = [folder for folder in folders if folder in _bot_folders or folder not in sys.path]
    _bot_folders[:] = own + [folder for folder in _bot_folders if folder not in own]
    sys.path[:] = [folder for folder in sys.path if folder not in _bot_folders] + _bot_folders


def load_file(file: str, code: bytes, name: str | None = None) -> ModuleType:
    """The module with this code: the ordinary import of `name` if that is the same, or else a private one."""
    if name and _imports_as(name, file, code):
        return importlib.import_module(name)
    private = "_bot_" + hashlib.sha256(code + os.fsencode(file)).hexdigest()[:16]
    if private not in sys.modules:
        _forget_namesakes(Path(file).parent)
        _publish(private, file, code)
        linecache.checkcache(file)
        module = sys.modules[private] = ModuleType(private)
        module.__file__ = file
        try:
            exec(compile(code, file, "exec"), vars(module))
        except BaseException:
            del sys.modules[private]
            raise
    return sys.modules[private]


def _imports_as(name: str, file: str, code: bytes) -> bool:
    try:
        found = importlib.util.find_spec(name)
        return bool(found and found.origin and Path(found.origin).samefile(file) and Path(file).read_bytes() == code)
    except (ImportError, OSError, ValueError):
        return False


def _forget_namesakes(folder: Path) -> None:
    """Two versions of a bot may each have a `helpers.py` beside them. The second must not get that of the first."""
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        for other in _bot_folders:
            from_other = isinstance(file, str) and file.startswith(os.path.join(other, top)) and Path(other) != folder
            if from_other and ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
                sys.modules.pop(name, None)


def _publish(name: str, file: str, code: bytes) -> None:
    """Make the private module importable, as it must be for any worker process that the bot spawns."""
    stub = cache.folder().absolute() / "bots" / f"{name}.py"
    with contextlib.suppress(OSError):
        if not stub.exists():
            write_atomic(stub, f"__file__ = {file!a}\nexec(compile({code!r}, __file__, 'exec'))\n")
    if str(stub.parent) not in sys.path:
        sys.path.append(str(stub.parent))
