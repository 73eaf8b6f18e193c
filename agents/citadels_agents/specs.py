"""Which bot, with what parameters: a recipe that is read from any way to name a bot."""

import contextlib
import copy
import functools
import hashlib
import importlib
import inspect
import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import cloudpickle

from citadels_agents.base import Agent
from citadels_agents.driving import user_code
from citadels_agents.driving.naming import BUILT_IN, folders_to_search, located, read_bot, solution_at
from citadels_agents.model_files import DEFAULT_MODEL, SHIPPED_MODELS, model_path, using_default_model
from citadels_agents.parameters import check_parameters
from citadels_env.common.files import file_digest
from citadels_env.common.names import lookup, nearest
from citadels_env.common.overrides import laid_over, shown

_WITH_NETWORK = ("ppo", "champion")
_FILE_PARAMETERS = ("checkpoint", "path", "file")  # also as the last word of a name, as in `model_path`
_FORMS = (
    "a bot's name, `name,key=value`, `file.py:Class`, `module:Class`, a class, a model file, a run's folder, "
    "or a mapping with 'type'"
)


@dataclass(frozen=True)
class BotSpec:
    """A recipe for a bot, which can be sent to any process or machine. Making one runs none of the bot's code."""

    name: str
    type: str  # a built-in type, `module:Class` or `file.py:Class`
    params: Mapping[str, Any] = field(default_factory=dict)
    default_model: str = DEFAULT_MODEL  # the shipped network that it plays if it is given none
    search_path: tuple[str, ...] = ()  # folders that the bot's imports may need
    file: str | None = None  # the user's file that defines it
    code: bytes | None = field(default=None, repr=False)  # that file's content, or `maker` as it was packed
    maker: Callable[..., Any] | None = field(default=None, repr=False)  # the class, if it was given as one

    @classmethod
    def parse(
        cls,
        bot: Any,
        parameters: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        folder: str | os.PathLike[str] | None = None,
        default_model: str = DEFAULT_MODEL,
    ) -> Self:
        """Read a bot in any form that `describe` takes, with `parameters` laid over its own, or raise a ValueError.

        Files are looked for in `folder`, then in the current folder. With a `folder`, parameters that name files
        become absolute paths, so that they mean the same in any process.
        """
        if isinstance(bot, cls):
            params = laid_over({"type": bot.type, **bot.params}, parameters or {})
            del params["type"]
            return replace(bot, name=name or bot.name, params=params)
        params = laid_over(describe(bot, folder), parameters or {})
        kind = params.pop("type")
        folders = folders_to_search(folder)
        if folder is not None:
            params = {key: located(value, folders) if _is_file(key, value) else value for key, value in params.items()}
        text = type_name(kind)
        name, model = name or text.rpartition(":")[2], lookup(default_model, SHIPPED_MODELS, "shipped network")
        if not isinstance(kind, str):
            return cls(name, text, params, model, folders, maker=kind)
        module = kind.rpartition(":")[0]
        if source := user_code.find_source(module, folders):
            return cls(name, kind, params, model, (os.path.dirname(source.file), *folders), source.file, source.code)
        if module.endswith(".py"):
            raise ValueError(f"there is no file {module} in {' or '.join(folders)}")
        return cls(name, kind, params, model, folders)

    def __str__(self) -> str:
        """Text that `parse` reads as the same bot."""
        values = {key: json.dumps(value, default=str).replace("=", r"\u003d") for key, value in self.params.items()}
        return ",".join([self.full_type, *(f"{key}={value}" for key, value in values.items())])

    def __getstate__(self) -> dict[str, Any]:
        kept = {key: value for key, value in vars(self).items() if key != "_packed"}
        return kept | {"code": self._packed, "maker": None}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @property
    def full_type(self) -> str:
        """The type, with the whole path of a user's file."""
        return f"{self.file}:{self.type.rpartition(':')[2]}" if self.file else self.type

    @property
    def is_users(self) -> bool:
        """Whether making it runs code that is not ours: its own class, or that of its network."""
        return _runs_code(self.type, self.params)

    @property
    def network(self) -> dict[str, str] | None:
        """For `ppo` and `champion`, the `name` and `sha256` of the network that plays, to be stored with results."""
        checkpoint = self.params.get("checkpoint")
        if self.type not in _WITH_NETWORK or not os.path.isfile(path := self._model_path(checkpoint)):
            return None
        name = next((name for name, shipped in SHIPPED_MODELS.items() if shipped == path), str(path))
        return {"name": name, "sha256": file_digest(path)}

    def files(self) -> dict[str, Path]:
        """The files that its parameters name, and its default network, each under words that say what it is."""
        return {f"the {what} of {self.name!r}": path for what, path in self._named_files() if os.path.isfile(path)}

    def fingerprints(self) -> dict[str, str]:
        """Hashes of its code and of its `files` as they are now."""
        code = {} if self._packed is None else {f"the code of {self.name!r}": hashlib.sha256(self._packed).hexdigest()}
        return code | self.file_fingerprints()

    def file_fingerprints(self) -> dict[str, str]:
        return {what: file_digest(path) for what, path in self.files().items()}

    def build(self) -> Any:
        """A new bot, in this process. A mistake is a ValueError, and the bot's own errors pass through."""
        make = self.load()
        check_parameters(make, self.params, f"the bot {self.type!r}")
        with using_default_model(self.default_model):
            bot = make(**self.params)
        if not isinstance(bot, Agent):
            raise ValueError(f"{self.type!r} is not a bot: it has no method act(view, rng)")
        return bot

    def load(self) -> Callable[..., Any]:
        """Import the bot's class."""
        if self.maker is not None:
            return self.maker
        if self.is_users:
            user_code.import_from(self.search_path)
        if self.code is not None and self.file is None:
            return _unpacked(self.code)
        source, _, class_name = BUILT_IN.get(self.type, self.type).rpartition(":")
        try:
            with using_default_model(self.default_model):
                if self.file and self.code is not None:
                    module = user_code.load_file(self.file, self.code, None if source.endswith(".py") else source)
                else:
                    module = importlib.import_module(source)
        except ImportError as error:
            raise ValueError(f"cannot import the bot {self.type!r}: {error}") from error
        found: Any = module
        for part in class_name.split("."):
            found = getattr(found, part, None)
        if not callable(found):
            bots = [name for name, value in vars(module).items() if inspect.isclass(value) and hasattr(value, "act")]
            raise ValueError(f"{source} has no class {class_name!r}. Its bots are: {', '.join(bots) or 'none'}")
        return found

    @functools.cached_property
    def _packed(self) -> bytes | None:
        if self.maker is None:
            return self.code
        for base in getattr(self.maker, "__mro__", ()):  # Python adds this when first asked, which changes the bytes
            with contextlib.suppress(NameError):
                getattr(base, "__annotations__", None)
        try:
            return bytes(cloudpickle.dumps(self.maker))
        except Exception as error:
            raise ValueError(f"the bot {self.name!r} cannot be sent to another process: {error}") from error

    def _model_path(self, checkpoint: Any) -> Path:
        with using_default_model(self.default_model):
            return model_path(checkpoint)

    def _named_files(self) -> Iterator[tuple[str, Path]]:
        yield from ((key, model_path(value)) for key, value in self.params.items() if _is_file(key, value))
        if self.type in _WITH_NETWORK and self.params.get("checkpoint") is None:
            yield "network", self._model_path(None)


def make_agent(kind: Any, /, **parameters: Any) -> Any:
    """A new bot, in any form that `BotSpec.parse` takes. The keywords go to its constructor."""
    return BotSpec.parse(kind, parameters).build()


def describe(bot: Any, folder: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """Any form of bot as a mapping: its `type`, which is text or a class, and its parameters.

    The forms are a built-in name, `file.py:Class`, `module:Class`, a model file and a run's folder, each with any
    `,key=value` after it; a class, or a function that makes a bot; a bot, to be copied; and a mapping with one of these
    as its `type`.
    """
    if isinstance(bot, Mapping):
        if "type" not in bot:
            near = [key for key in bot if nearest(str(key), ["type"])]
            raise ValueError("the key 'type' is required" + (f". Is {near[0]!r} meant to be 'type'?" if near else ""))
        return laid_over(describe(bot["type"], folder), {key: value for key, value in bot.items() if key != "type"})
    if isinstance(bot, BotSpec):
        return {"type": bot.maker or bot.full_type, **bot.params}
    if isinstance(bot, os.PathLike):
        return solution_at(os.fspath(bot), folders_to_search(folder)) or {"type": "ppo", "checkpoint": os.fspath(bot)}
    if isinstance(bot, str):
        return read_bot(bot, folders_to_search(folder))
    if is_bot(bot):
        return {"type": _Copier(bot)}
    if callable(bot):
        return {"type": bot}
    raise ValueError(f"should be {_FORMS}; but found {shown(bot)}")


def names_code(bot: Any) -> bool:
    """Whether making this bot would run code that is not ours, which a stored game must never bring about."""
    described = describe(bot)
    return _runs_code(type_name(described["type"]), described)


def is_bot(value: Any) -> bool:
    """Whether this is a bot itself, and not a class of bots."""
    return isinstance(value, Agent) and not isinstance(value, type)


def type_name(kind: Any) -> str:
    """The `type` of a description, as text."""
    named = kind if hasattr(kind, "__qualname__") else type(kind)
    return kind if isinstance(kind, str) else f"{named.__module__}:{named.__qualname__}"


def _runs_code(kind: str, params: Mapping[str, Any]) -> bool:
    network = params.get("network")
    return ":" in kind or callable(network) or (isinstance(network, str) and ":" in network)


class _Copier:
    """Stands in for the class of a bot that was given ready-made."""

    def __init__(self, bot: Any) -> None:
        self._bot, self.__module__, self.__qualname__ = bot, type(bot).__module__, type(bot).__qualname__

    def __call__(self) -> Any:
        return copy.deepcopy(self._bot)


def _is_file(key: str, value: Any) -> bool:
    return isinstance(value, str | Path) and str(key).rpartition("_")[2] in _FILE_PARAMETERS


_unpacked: Callable[[bytes], Callable[..., Any]] = functools.lru_cache(maxsize=256)(cloudpickle.loads)
