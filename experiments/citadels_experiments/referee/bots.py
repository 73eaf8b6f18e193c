"""A recipe for a bot that can be sent to any process or machine."""

import hashlib
import linecache
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from citadels_agents import make_agent
from citadels_experiments.errors import UserError


@dataclass(frozen=True)
class BotSpec:
    name: str
    type: str  # a built-in type, `module:Class` or `file.py:Class`
    params: Mapping[str, Any] = field(default_factory=dict)
    search_path: tuple[str, ...] = ()  # folders that the bot's imports may need
    file: str | None = None  # the user's file that defines it
    # That file's content or, for a class defined in a script or notebook, the class itself as packed by this run.
    code: bytes | None = field(default=None, repr=False)

    @property
    def is_users(self) -> bool:
        return ":" in self.type

    def build(self) -> Any:
        """A new instance, or a UserError that names the bot."""
        kind = self.type
        try:
            if self.is_users:
                sys.path.extend(folder for folder in self.search_path if folder not in sys.path)
            if self.code is not None:
                kind = self._load(self.code)
            return make_agent(kind, **self.params)
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
            raise UserError(f"the bot {self.name!r} cannot be made: {cause.replace(kind, self.type)}") from error

    def _load(self, code: bytes) -> str:
        """Put the code in a module of its own, so that an edit during the run or a clash of names changes nothing."""
        name = _module_name(code, self.file)
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            try:
                if self.file is None:
                    vars(module)["Bot"] = cloudpickle.loads(code)
                else:
                    module.__file__ = self.file
                    linecache.checkcache(self.file)
                    exec(compile(code, self.file, "exec"), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        class_name = "Bot" if self.file is None else self.type.rpartition(":")[2]
        if not hasattr(sys.modules[name], class_name):
            classes = [key for key, value in vars(sys.modules[name]).items() if isinstance(value, type)]
            raise ValueError(f"{self.file} has no {class_name!r}. Its classes: {', '.join(classes) or 'none'}.")
        return f"{name}:{class_name}"


def find_bot(name: str, kind: str | type, params: Mapping[str, Any], folder: Path) -> BotSpec:
    """The recipe for a bot of this type or class. Its file is looked for in `folder`, then in the current one."""
    folders = tuple(dict.fromkeys([str(folder), str(Path.cwd())]))
    if isinstance(kind, type):
        for base in kind.__mro__:  # Python adds this attribute when first asked, which would change the packed bytes
            getattr(base, "__annotations__", None)
        code = cloudpickle.dumps(kind)
        # Unpacking it in this process would replace the methods of the class with copies that have stale globals.
        home = _module_name(code, None)
        vars(sys.modules.setdefault(home, ModuleType(home)))["Bot"] = kind
        return BotSpec(name, type_name(kind), params, folders, code=code)
    module, colon, _ = kind.rpartition(":")
    if not colon:
        return BotSpec(name, kind, params)
    relative = module if module.endswith(".py") else f"{module}.py"
    for file in (Path(place, relative) for place in folders):
        if file.is_file():
            return BotSpec(name, kind, params, (str(file.parent), *folders), str(file), file.read_bytes())
    if module.endswith(".py"):
        raise UserError(f"the bot {name!r} cannot be made: there is no file {module} in {' or '.join(folders)}")
    return BotSpec(name, kind, params, folders)


def _module_name(code: bytes, file: str | None) -> str:
    return "_bot_" + hashlib.sha256(code + (file or "").encode()).hexdigest()[:16]


def type_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"
