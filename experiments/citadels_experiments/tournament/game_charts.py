"""The charts of the game itself, whoever played it: its length, its seats and its cards."""

import re
from collections.abc import Iterable, Mapping

from citadels_env.common.names import title
from citadels_experiments.reports.content import Column, Dots, Grid, Lines
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate, Json, Unit, estimate
from citadels_experiments.tournament.sentences import short_label

_USES = {"characters": ("pick_rate", "Pick rate"), "districts": ("build_rate", "Build rate")}
_EDGE = "Edge, % points"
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
    return [short_label(setting["label"]) for setting in summary["settings"]]


def settings(summary: Json) -> Dots:
    found = summary["settings"]
    means = (Column(name, [estimate(s[key]) for s in found], Unit(2, symmetric=True)) for key, name in _MEANS.items())
    crown = Column(
        "First crown's edge", [_edge(s["win_rate_by_turn_order"][0], 1 / s["players"]) for s in found], POINTS
    )
    cut_short = [Column("Cut short", [s["truncated"] for s in found], COUNT)] if summary["truncated"] else []
    return Dots("settings", [Column("Setting", setting_labels(summary)), *means, crown, *cut_short])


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
    return Grid("seat_edges", [Column("Setting", setting_labels(summary)), *columns], _EDGE)


def card_edges(summary: Json, kind: str) -> Grid:
    edges = {
        setting["label"]: {name: _edge(card["win_rate"], card["par"]) for name, card in setting[kind].items()}
        for setting in summary["settings"]
    }
    return Grid(f"{kind}_edges", _card_columns(summary[kind], edges, POINTS), _EDGE)


def card_changes(summary: Json, kind: str) -> Grid:
    found = {
        setting["label"]: {name: estimate(card["win_rate"]) for name, card in setting["change"][kind].items()}
        for setting in summary["settings"]
        if kind in setting["change"]
    }
    return Grid(f"{kind}_changes", _card_columns(summary[kind], found, POINTS), "Change in edge, % points")


def card_uses(summary: Json, kind: str) -> Grid:
    use, heading = _USES[kind]
    rates = {
        setting["label"]: {name: estimate(card[use]) for name, card in setting[kind].items()}
        for setting in summary["settings"]
    }
    return Grid(f"{kind}_uses", _card_columns(summary[kind], rates, RATE), heading)


def _card_columns(cards: Iterable[str], cells: dict[str, dict[str, Estimate | None]], unit: Unit) -> list[Column]:
    """From cells by setting and card. The cards that the settings name come first."""
    swept = set(re.findall(r"\w+", " ".join(cells).lower()))
    names = sorted(cards, key=lambda card: card not in swept)
    columns = (Column(short_label(label), list(map(found.get, names)), unit) for label, found in cells.items())
    return [Column("Card", list(map(title, names))), *columns]


def _edge(rate: Json, par: float) -> Estimate | None:
    """How far a win rate is above par."""
    return None if rate["value"] is None else Estimate(*(rate[key] - par for key in ("value", "ci_low", "ci_high")))


def _seat(place: int) -> str:
    return f"Seat {place + 1}" if place else "Seat 1 (crown)"
