"""The charts of the game itself, whoever played it: its length, its seats and its cards."""

from collections.abc import Mapping

from citadels_env.common.names import title
from citadels_experiments.reports.content import Column, Dots, Lines
from citadels_experiments.reports.numbers import COUNT, RATE, Json, estimate

_USES = {"characters": ("pick_rate", "Pick rate"), "districts": ("build_rate", "Build rate")}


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


def _seat(place: int) -> str:
    return f"Seat {place + 1}" if place else "Seat 1 (crown)"
