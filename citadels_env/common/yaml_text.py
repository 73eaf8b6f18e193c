"""Turn the text of a YAML or JSON file into plain data, reading them as their author meant them."""

import re
from collections.abc import Collection
from decimal import Decimal
from itertools import pairwise
from typing import Any, ClassVar

import yaml

from citadels_env.common.names import PointedNumber, letters, typed_fraction

MAX_DEPTH = 32
MAX_VALUES = 50_000  # with aliases expanded

_TAG = "tag:yaml.org,2002:"
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]{{1,3}})?$")


def parse(text: str, verbatim: Collection[str] = ()) -> Any:
    """Parse one YAML or JSON document, or raise a ValueError that names the line.

    The value of a key in `verbatim` stays text, for names such as `007` and `No`.
    """
    try:
        return _Loader(_spaced(text), verbatim).get_single_data()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(part for part in (error.context, error.problem) if part)
        raise ValueError(f"line {mark.line + 1}: {problem}\n{mark.get_snippet()}" if mark else problem) from None
    except yaml.YAMLError:
        raise ValueError("this is not a text file: it holds control characters") from None
    except OverflowError:
        raise ValueError("an escape that starts with \\U names no character; put a path in single quotes") from None


def _spaced(text: str) -> str:
    """With spaces for tabs, which JSON allows and PyYAML does not, and for the no-break spaces of web pages."""
    tabbed = re.search(r"^ *\t[ \t]*[^\s#]", text, re.MULTILINE)
    if tabbed and re.search(r"^ +[^\s#]", text, re.MULTILINE) and not text.lstrip().startswith("{"):
        line = text.count("\n", 0, tabbed.start()) + 1
        raise ValueError(f"line {line}: indented with a tab while other lines use spaces; use spaces throughout")
    return text.replace("\t", "  ").replace("\u00a0", " ")


def _refuse(node: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


class _Loader(yaml.SafeLoader):
    """Plain data only, within limits. Keys are always text, and there are no dates, octals or base-60 numbers."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]
    yaml_constructors: ClassVar[dict[Any, Any]] = {}

    def __init__(self, text: str, verbatim: Collection[str]) -> None:
        super().__init__(text)
        self.verbatim = verbatim
        self._depth = 0
        self._values = 0
        self._extent: dict[yaml.Node, tuple[int, int]] = {}  # finished node: (values, levels), aliases expanded

    def fetch_flow_collection_start(self, TokenClass: Any) -> None:
        # The scanner reads far ahead of the composer, and slows down with every open bracket.
        if self.flow_level >= MAX_DEPTH:
            raise yaml.MarkedYAMLError(
                problem=f"nested more than {MAX_DEPTH} levels deep", problem_mark=self.get_mark()
            )
        super().fetch_flow_collection_start(TokenClass)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        if self._depth > MAX_DEPTH:
            raise _refuse(event, f"nested more than {MAX_DEPTH} levels deep")
        values_before = self._values
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
            if node not in self._extent:
                raise _refuse(event, "an alias refers to the value that holds it, so it nests without end")
            self._values += self._extent[node][0]
        else:
            self._values += 1
            levels = max((self._extent[child][1] + 1 for child in _children(node)), default=0)
            self._extent[node] = (self._values - values_before, levels)
            if isinstance(node, yaml.MappingNode):
                _check_keys(node)
            elif isinstance(node, yaml.SequenceNode) and node.flow_style:
                _check_commas(node)
        if self._depth + self._extent[node][1] > MAX_DEPTH:
            raise _refuse(event, f"nested more than {MAX_DEPTH} levels deep")
        if self._values > MAX_VALUES:
            raise _refuse(event, f"more than {MAX_VALUES:,} values, counting each use of an alias")
        return node


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [value for _, value in node.value]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _check_keys(node: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _refuse(key, "a key must be a plain name")
        if key.value in lines:
            raise _refuse(key, f"the key {key.value!r} is repeated (first on line {lines[key.value]}); keep only one")
        if value.value == "" and _lacks_colon(key, value):
            fix = "write `key: value`, or put a list in [ ] and text with commas in quotes"
            raise _refuse(key, f"{key.value[:60]!r} can be read as a key or as part of a value; {fix}")
        lines[key.value] = key.start_mark.line + 1


def _lacks_colon(key: Any, value: Any) -> bool:
    """To YAML, `{city: Manor, Museum}` has the key `Museum` with no value."""
    start, end = key.end_mark.index, value.start_mark.index
    return start <= end and ":" not in key.end_mark.buffer[start:end]


def _check_commas(node: yaml.SequenceNode) -> None:
    """`[1,024]` and `[0,5, 0,7]` are lists of whole numbers to YAML. `[64,128]` and `[2,3,4]` are taken as such too."""
    numbers = [(a, b) for a, b in pairwise(node.value) if a.tag == b.tag == _TAG + "float"]
    tight = [(a.value, b.value) for a, b in numbers if b.start_mark.index == a.end_mark.index + 1]
    is_mixed = len(tight) < len(numbers)
    for whole, rest in tight:
        if re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text := f"{whole},{rest}") and (is_mixed or re.match("0[0-9]", rest)):
            raise _refuse(
                node, f"{text} can be read as one number or as two; write a number without a comma, and ', ' between"
            )


def _text(loader: _Loader, node: Any) -> str:
    try:
        # JSON writes an emoji as two surrogate escapes, which YAML leaves apart.
        return str(loader.construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise _refuse(node, "an escape in this text is only half of a character") from None


def _number(loader: _Loader, node: Any) -> int | float:
    text = _text(loader, node)
    if not _NUMBER.match(text) or len(text) > 100:
        raise _refuse(node, f"{text[:40]!r} is not a usable number")
    value = Decimal(text)
    if value.adjusted() > 300:
        raise _refuse(node, f"{text} is too large")
    if "." in text and "e" not in text.lower():
        return typed_fraction(text)
    return int(value) if value == int(value) else float(value)


def _boolean(loader: _Loader, node: Any) -> bool:
    return _text(loader, node).lower() in ("true", "yes", "on")


def _mapping(loader: _Loader, node: Any) -> dict[str, Any]:
    if not isinstance(node, yaml.MappingNode):
        raise _refuse(node, "expected keys and values")
    loader.flatten_mapping(node)
    return {_text(loader, key): _value(loader, key, value) for key, value in node.value}


def _value(loader: _Loader, key: Any, node: Any) -> Any:
    if node.tag in (_TAG + "float", _TAG + "bool") and loader.verbatim and letters(key.value) in loader.verbatim:
        return _text(loader, node)
    return loader.construct_object(node, deep=True)


def _unsupported(loader: _Loader, node: Any) -> None:
    raise _refuse(node, f"the tag {node.tag!r} is not supported; write plain values")


for _name, _pattern in {
    "null": re.compile(r"(?:~|null|)$", re.IGNORECASE),
    "bool": re.compile(r"(?:true|false|yes|no|on|off)$", re.IGNORECASE),
    "float": _NUMBER,
    "merge": re.compile(r"<<$"),
}.items():
    _Loader.add_implicit_resolver(_TAG + _name, _pattern, None)
_Loader.yaml_constructors.update(
    {
        _TAG + "null": lambda loader, node: None,
        _TAG + "bool": _boolean,
        _TAG + "int": _number,
        _TAG + "float": _number,
        _TAG + "str": _text,
        _TAG + "seq": lambda loader, node: loader.construct_sequence(node, deep=True),
        _TAG + "map": _mapping,
        None: _unsupported,
    }
)
yaml.SafeDumper.add_representer(PointedNumber, lambda dumper, number: dumper.represent_float(float(number)))
