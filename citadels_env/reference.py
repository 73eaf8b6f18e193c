"""The tables of docs/cards.md, docs/actions.md and docs/observations.md, made from the code.

`python -m citadels_env.reference [FOLDER]` refreshes what lies between each page's `<!-- table: NAME -->` and
`<!-- end -->`. The prose around the tables is edited in the pages themselves.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from citadels_env.actions import ACTIONS, Action
from citadels_env.catalogue.presets import PRESETS, SWITCHES
from citadels_env.catalogue.texts import CARD_TEXTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES, TYPE_NAMES
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import BASICS, BUILD_LIMIT, COPIES, COST, INCOME_TYPE, NO_TYPE, RANK, TYPE, District
from citadels_env.engine.codes import Decision
from citadels_env.engine.sparse.layout import PARTS, Parts, Whereabouts
from citadels_env.engine.sparse.v2.layout import PARTS as V2_PARTS
from citadels_env.observations import SECRET_SLICES, SLICES, Layout, encoder_for, observation_layout
from citadels_env.options import MIN_SEATS, GameOptions

PAGES = ("cards.md", "actions.md", "observations.md")

_BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_FAMILY = re.compile(r"(pick|discard|name|use|build|seat|choose|target beautified|target|type|take|gather|pay) ")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _ids(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _characters() -> str:
    rows = []
    for number, name in enumerate(CHARACTER_NAMES):
        income = "" if INCOME_TYPE[number] == NO_TYPE else TYPE_NAMES[INCOME_TYPE[number]]
        rows.append((RANK[number], f"`{name}`", income, BUILD_LIMIT[number], CARD_TEXTS[name]))
    return _table(("Rank", "Character", "Income", "Limit", "Ability"), rows)


def _basic_districts() -> str:
    rows = [(f"`{DISTRICT_NAMES[d]}`", TYPE_NAMES[TYPE[d]], COST[d], COPIES[d]) for d in range(BASICS)]
    return _table(("District", "Type", "Cost", "Copies"), rows)


def _unique_districts() -> str:
    rows = [
        (f"`{name}`", "none" if district == District.SECRET_VAULT else COST[district], CARD_TEXTS[name])
        for district, name in enumerate(DISTRICT_NAMES)
        if district >= BASICS
    ]
    return _table(("District", "Cost", "Effect"), sorted(rows))


def _presets() -> str:
    rows = [(f"`{name}`", _ids(preset.characters), _ids(preset.uniques)) for name, preset in PRESETS.items()]
    return _table(("Preset", "Ranks 1 to 9", "Uniques"), rows)


def _family(action: Action) -> str:
    """The verb that an action shares with its neighbours in the table, or nothing."""
    verb = _FAMILY.match(str(action))
    return verb[1] if verb else ""


def _actions() -> str:
    rows = []
    for verb, members in groupby(ACTIONS, _family):
        run = list(members)
        names = [str(action).removeprefix(verb).strip() for action in run]
        rows.append((_span(int(run[0]), int(run[-1])), f"`{verb}`" if verb else "", _ids(names)))
    return _table(("Numbers", "Verb", "In order"), rows)


def _slices(layout: Layout, parts: dict[str, tuple[tuple[int | str, ...], str]]) -> str:
    rows = []
    for name, (shape, meaning) in parts.items():
        where = layout.slices[name]
        sizes = [
            size if isinstance(size, int) else f"{n} {size}" for size, n in zip(shape, layout.shapes[name], strict=True)
        ]
        rows.append((f"`{name}`", _span(where.start, where.stop - 1), ", ".join(map(str, sizes)), meaning))
    return _table(("Slice", "Indices", "Shape", "Meaning"), rows)


def _observation() -> str:
    return _slices(observation_layout(), SLICES)


def _sparse(parts: Parts) -> str:
    rows = [(f"`{name}`", first, f"{rows}x{columns}", *axes) for name, ((first, rows, columns), axes) in parts.items()]
    return _table(("Part", "First", "Shape", "Row", "Column"), rows)


def _privileged_state() -> str:
    return _slices(encoder_for("universal", GameOptions()).secret_layout, SECRET_SLICES)


def _sizes() -> str:
    tables = range(MIN_SEATS, MAX_SEATS + 1)
    rows = [
        (f"`{encoding}`", *(observation_layout(encoding, players=players).size for players in tables))
        for encoding in ("universal", "compact")
    ]
    return _table(("Players", *map(str, tables)), rows)


def _axes() -> str:
    axes = {
        "decision": [decision.name.lower() for decision in Decision],
        "switches": SWITCHES,
        "characters": CHARACTER_NAMES,
        "whereabouts": [place.name.lower() for place in Whereabouts],
        "types": TYPE_NAMES,
        "districts": DISTRICT_NAMES,
    }
    return _table(("Axis", "From index 0"), [(axis, _ids(names)) for axis, names in axes.items()])


_TABLES: dict[str, Callable[[], str]] = {
    "characters": _characters,
    "basic_districts": _basic_districts,
    "unique_districts": _unique_districts,
    "presets": _presets,
    "actions": _actions,
    "observation": _observation,
    "sparse": lambda: _sparse(PARTS),
    "sparse_v2": lambda: _sparse({name: part for name, part in V2_PARTS.items() if name not in PARTS}),
    "privileged_state": _privileged_state,
    "sizes": _sizes,
    "axes": _axes,
}


def refreshed(page: str) -> str:
    """A page's text with its tables as the code now has them."""

    def fill(block: re.Match[str]) -> str:
        opening, name, closing = block.groups()
        if name not in _TABLES:
            raise ValueError(f"there is no table called {name!r}; the tables are: {', '.join(_TABLES)}")
        return f"{opening}\n{_TABLES[name]()}\n{closing}"

    return _BLOCK.sub(fill, page)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m citadels_env.reference", description="Refresh the reference tables.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("docs"), help="holds the pages (default: docs)")
    paths = [parser.parse_args(arguments).folder / page for page in PAGES]
    try:
        pages = {path: refreshed(path.read_text("utf-8")) for path in paths}
        for path, text in pages.items():
            path.write_text(text, "utf-8", newline="\n")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
