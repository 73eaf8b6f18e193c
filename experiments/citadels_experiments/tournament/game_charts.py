"""The charts of the game itself, whoever played it: its length, its seats and its cards."""

import re
from collections.abc import Callable, Mapping

from citadels_env.common.names import title
from citadels_experiments.reports.content import Column, Dots, Grid, Lines, numbered
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate, Json, Unit, estimate
from citadels_experiments.tournament.sentences import short_label

_USES = {"characters": ("pick_rate", "Pick rate"), "districts": ("build_rate", "Build rate")}
_MEANS = {"rounds": "Rounds", "score": "Mean score", "winning_score": "Winning score"}


def turn_order(summary: Json) -> Dots:
    sizes = summary["table_sizes"]
    seats = [(size["players"], *seat) for size in sizes for seat in enumerate(size["win_rate_by_turn_order"])]
    labels = [_seat(place) if len(sizes) == 1 else f"{players} players: {_seat(place)}" for players, place, _ in seats]
    rates = Column("Win rate", [estimate(rate) for _, _, rate in seats], RATE, [1 / seat[0] for seat in seats])
    return Dots("turn_order", [Column("Seat", labels), rates])


def length(games: Mapping[str, Json]) -> Lines:
    """A line for each label, from its `round_counts`."""
    points = []
    for label, found in games.items():
        counts = {int(rounds): count for rounds, count in found["round_counts"].items()}
        total = sum(counts.values())
        points += [(label, rounds, counts.get(rounds, 0) / total) for rounds in range(min(counts), max(counts) + 1)]
    labels, rounds, shares = zip(*points, strict=True)
    columns = [Column("Games", labels), Column("Rounds", rounds, COUNT), Column("Share of games", shares, RATE)]
    return Lines("length", columns)


def cards(summary: Json, kind: str) -> Dots:
    """`kind` is "characters", which keep the order of their ranks, or "districts", of which the best come first."""
    found, (use, heading) = summary[kind], _USES[kind]
    names = sorted(found, key=lambda card: 0 if kind == "characters" else -(found[card]["win_rate"]["value"] or 0))
    wins, par = [estimate(found[card]["win_rate"]) for card in names], [found[card]["par"] for card in names]
    uses = Column(heading, [estimate(found[card][use]) for card in names], RATE)
    return Dots(kind, [Column("Card", list(map(title, names))), uses, Column("Win rate", wins, RATE, par)])


def setting_labels(summary: Json) -> list[str]:
    """They are numbered, so that a number can head a setting's column in a grid."""
    return numbered([short_label(setting["label"]) for setting in summary["settings"]])


def settings(summary: Json) -> Dots:
    found = summary["settings"]
    means = (Column(name, [estimate(s[key]) for s in found], Unit(2, symmetric=True)) for key, name in _MEANS.items())
    crown = Column(
        "First crown's edge", [_edge(s["win_rate_by_turn_order"][0], 1 / s["players"]) for s in found], POINTS
    )
    return Dots("settings", [Column("Setting", setting_labels(summary)), *means, crown])


def changes(summary: Json) -> Dots:
    found, unit = [setting["change"] for setting in summary["settings"][1:]], Unit(2, signed=True, symmetric=True)
    means = (
        Column(f"Change in {name.lower()}", [estimate(c[key]) for c in found], unit) for key, name in _MEANS.items()
    )
    crown = [estimate(change.get("win_rate_by_turn_order", [None])[0]) for change in found]
    crowns = [Column("Change in first crown's edge", crown, POINTS)] if any(crown) else []
    return Dots("changes", [Column("Setting", setting_labels(summary)[1:]), *means, *crowns])


def seat_edges(summary: Json) -> Grid:
    def edge(setting: Json, place: int) -> Estimate | None:
        rates = setting["win_rate_by_turn_order"]
        return _edge(rates[place], 1 / len(rates)) if place < len(rates) else None

    found = summary["settings"]
    places = range(max(setting["players"] for setting in found))
    columns = (Column(_seat(place), [edge(setting, place) for setting in found], POINTS) for place in places)
    return Grid("seat_edges", [Column("Setting", setting_labels(summary)), *columns])


def card_edges(summary: Json, kind: str) -> Grid:
    return _by_setting(summary, kind, "edges", lambda s: s[kind], lambda c: _edge(c["win_rate"], c["par"]), POINTS)


def card_changes(summary: Json, kind: str) -> Grid:
    return _by_setting(summary, kind, "changes", lambda s: s["change"].get(kind, {}), _win_rate, POINTS)


def card_uses(summary: Json, kind: str) -> Grid:
    return _by_setting(summary, kind, "uses", lambda s: s[kind], lambda card: estimate(card[_USES[kind][0]]), RATE)


def _by_setting(
    summary: Json,
    kind: str,
    name: str,
    cards_of: Callable[[Json], Json],
    cell: Callable[[Json], Estimate | None],
    unit: Unit,
) -> Grid:
    """A row for each card and a column for each setting. The cards that the sweep names come first."""
    swept = {word for setting in summary["settings"] for word in re.findall(r"\w+", setting["label"].lower())}
    names = sorted(summary[kind], key=lambda card: card not in swept)
    columns = (
        Column(str(number), [cell(found[card]) if card in found else None for card in names], unit)
        for number, found in enumerate(map(cards_of, summary["settings"]), 1)
    )
    return Grid(f"{kind}_{name}", [Column("Card", list(map(title, names))), *columns])


def _win_rate(card: Json) -> Estimate | None:
    return estimate(card["win_rate"])


def _edge(rate: Json, par: float) -> Estimate | None:
    """How far a win rate is above par."""
    return None if rate["value"] is None else Estimate(*(rate[key] - par for key in ("value", "ci_low", "ci_high")))


def _seat(place: int) -> str:
    return f"Seat {place + 1}" if place else "Seat 1 (crown)"
