"""The charts and tables that compare a tournament's bots, each made from summary.json alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from citadels_env.common.names import title
from citadels_experiments.config_files.sweeps import sweep_label
from citadels_experiments.reports.content import Column, Dots, FigureTable, Grid, Lines
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate, Json, Unit, estimate
from citadels_experiments.tournament.sentences import short_label

_SCORE = Unit(1, symmetric=True)
_RATING = Unit(signed=True, symmetric=True)


def standings(summary: Json) -> Dots:
    bots = _ranked_overall(summary)
    columns = [
        Column("Bot", list(bots)),
        Column("Seats", [bot["seats"] for bot in bots.values()], COUNT),
        *_win_rates(list(bots.values())),
        Column("Rating", [estimate(bot["rating"]) for bot in bots.values()], _RATING),
        Column("Mean score", [estimate(bot["score"]) for bot in bots.values()], _SCORE),
    ]
    forfeits = Column("Forfeits", [bot["forfeits"] for bot in bots.values()], COUNT)
    return Dots("standings", [*columns, forfeits] if summary["forfeits"] else columns)


def matchups(summary: Json) -> Dots:
    rows = [(matchup, *bot) for matchup in summary["matchups"] for bot in _shown_in(matchup, summary).items()]
    words = [Column("Matchup", [short_label(matchup["label"]) for matchup, _, _ in rows])]
    if len(rows) > len(summary["matchups"]):
        words.append(Column("Bot", [name for _, name, _ in rows]))
    bots = [bot for _, _, bot in rows]
    games = Column("Games", [bot["games"] for bot in bots], COUNT)
    cut_short = [Column("Cut short", [row[0]["truncated"] for row in rows], COUNT)] if summary["truncated"] else []
    return Dots("matchups", [*words, games, *_win_rates(bots), *cut_short])


def differences(summary: Json) -> Dots:
    def where(found: Json) -> str:
        table = [found.get("bot"), found["field"] and f"among {found['field']}"]
        return ", ".join(filter(None, [" ".join(filter(None, table)), short_label(found.get("setting", ""))]))

    found = summary["differences"]
    pairs = Column("Comparison", [f"{short_label(each['a'])} minus {short_label(each['b'])}" for each in found])
    places = Column("Where", list(map(where, found)))
    leads = Column("Difference in win rate", [estimate(each, "mean") for each in found], POINTS)
    return Dots("differences", [pairs, places, leads] if any(places.cells) else [pairs, leads])


def head_to_head(summary: Json) -> Grid:
    names, ahead = list(_ranked_overall(summary)), summary["head_to_head"]
    return Grid.square(
        "head_to_head", "Row ahead of column", names, lambda a, b: estimate(ahead[a].get(b)), RATE, even=0.5
    )


def cross_play(summary: Json) -> Grid:
    rates, details = summary["cross_play"], summary["cross_play_details"]
    names = list(rates)

    def cell(a: str, b: str) -> Estimate | float | None:
        return rates[a][b] if a == b else estimate({"value": rates[a][b], **details[a][b]})

    grid = Grid.square("cross_play", "Row among columns", names, cell, RATE, even=rates[names[0]][names[0]])
    on_cycle = {(y, x) for y, a in enumerate(names) for x, b in enumerate(names) if details[a][b]["on_cycle"]}
    return replace(grid, outlined=on_cycle)


def alpha_rank(summary: Json) -> Dots:
    shares, intervals = summary["alpha_rank"], summary["alpha_rank_intervals"]
    names = sorted(shares, key=lambda name: -shares[name])
    cells = [estimate({"value": round(shares[name], 4), **intervals[name]}) for name in names]
    return Dots("alpha_rank", [Column("Bot", names), Column("Alpha-rank", cells, RATE)])


def thinking(summary: Json) -> Lines | None:
    """Bots of one type that met the same rivals under the same options form a line, the quickest first."""
    points = []
    for matchup in summary["matchups"]:
        shown, table = _shown_in(matchup, summary), matchup["label"]
        if len(shown) < len(matchup["agents"]):  # The label names the challenger, which varies along the line.
            table = ", ".join(filter(None, [f"among {matchup['table'][-1]}", sweep_label(matchup["swept"])]))
        timed = {name: bot for name, bot in shown.items() if "thinking_seconds" in bot}
        points += [(f"{summary['bots'][name]['type']}, {table}", {**bot, "name": name}) for name, bot in timed.items()]
    points.sort(key=lambda point: (point[0], point[1]["thinking_seconds"]))
    bots = [bot for _, bot in points]
    seconds = Column("Seconds for one seat's moves in a game", [bot["thinking_seconds"] for bot in bots], Unit(4))
    lines, names = Column("Line", [line for line, _ in points]), Column("Bot", [bot["name"] for bot in bots])
    columns = [lines, seconds, _win_rates(bots)[0], names]
    return Lines("thinking", columns, log_x=True) if points else None


def scores(summary: Json) -> Dots:
    bots = _ranked_overall(summary)
    spread = [Estimate(*_quantiles(bot["score_counts"], [0.5, 0.05, 0.95])) for bot in bots.values()]
    return Dots("scores", [Column("Bot", list(bots)), Column("Median score (5th to 95th percentile)", spread, COUNT)])


def points_by_source(summary: Json) -> FigureTable:
    bots = _ranked_overall(summary)
    parts = next(iter(bots.values()))["points"]
    columns = (Column(title(part), [bot["points"][part] for bot in bots.values()], Unit(1)) for part in parts)
    return FigureTable("points", [Column("Bot", list(bots)), *columns])


def picks(summary: Json) -> Grid:
    bots = _ranked_overall(summary)
    columns = (
        Column(title(character), [bot["pick_rates"].get(character) for bot in bots.values()], Unit(name="%"))
        for character in summary["characters"]
    )
    return Grid("picks", [Column("Bot", list(bots)), *columns], "Pick rate")


def replays(summary: Json) -> FigureTable:
    games = summary["replays"]  # The first release stored no pages.
    labels = Column("Replay", [game["label"] for game in games], links=[game.get("page", "") for game in games])
    return FigureTable("replays", [labels, Column("Game", [str(game["game"]) for game in games])])


def faults(summary: Json) -> FigureTable:
    found = summary["faults"]
    # A fault's step counts the moves before it, and the replay shows it with the move that was made in its place.
    links = [f"{fault.get('page', '')}#step={fault['step'] + 1}" for fault in found]
    bots, games, seats = (Column(key.title(), [str(fault[key]) for fault in found]) for key in ("bot", "game", "seat"))
    return FigureTable(
        "faults", [bots, Column("What it did", [fault["message"] for fault in found], links=links), games, seats]
    )


def _win_rates(bots: Sequence[Json]) -> list[Column]:
    par = [bot["par"] for bot in bots]
    return [Column("Win rate", [estimate(bot, "win_rate") for bot in bots], RATE, par), Column("Par", par, RATE)]


def _ranked(agents: dict[str, Json], by_rating: bool = False) -> dict[str, Json]:
    """Bots from best to worst: by win rate, or by rating when they faced different opponents."""

    def strength(name: str) -> tuple[float, float]:
        return (agents[name]["rating"]["value"] or 0 if by_rating else 0, agents[name]["win_rate"])

    return {name: agents[name] for name in sorted(agents, key=strength, reverse=True)}


def _ranked_overall(summary: Json) -> dict[str, Json]:
    return _ranked(summary["agents"], by_rating=len(summary["matchups"]) > 1)


def _shown_in(matchup: Json, summary: Json) -> dict[str, Json]:
    """A matchup's bots, without a challenger's field: its win rate follows from the challenger's."""
    if summary["config"]["challenger"] or "cross_play" in summary:
        return {matchup["table"][0]: matchup["agents"][matchup["table"][0]]}
    return _ranked(matchup["agents"])


def _quantiles(counts: dict[str, int], levels: Sequence[float]) -> list[int]:
    running = np.cumsum(list(counts.values()))
    return [int(list(counts)[np.searchsorted(running, math.ceil(level * running[-1]))]) for level in levels]
