"""The report's plotly figures, each made from summary.json alone."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from citadels_env.common.names import title
from citadels_experiments.config_files.sweeps import sweep_label
from citadels_experiments.reports.numbers import Json, percent, signed
from citadels_experiments.reports.plots import (
    ACCENT,
    INK,
    PALETTE,
    RowPanels,
    duels,
    errors,
    grid,
    hover,
    label_text,
    layout,
)
from citadels_experiments.tournament import formatting


def figures(summary: Json, narrow: bool = False) -> dict[str, go.Figure]:
    bots = dict(formatting.ranked_overall(summary))
    characters, districts = summary["characters"], _by_win_rate(summary["districts"])
    found = {
        "standings": _standings(bots, narrow),
        "turn_order": _turn_order(summary["table_sizes"]),
        "length": _length(summary["table_sizes"]),
        "scores": _scores(bots, narrow),
        "characters": _cards(characters, "pick_rate", ["Pick rate, per seat and round", "Win rate, per pick"], narrow),
        "picks": _picks(bots, list(characters), narrow),
        "districts": _cards(districts, "build_rate", ["Build rate, per seat", "Win rate of its builders"], narrow),
    }
    if len(bots) > 1:
        cells = [[summary["head_to_head"][row].get(column) for column in bots] for row in bots]
        found["head_to_head"] = duels(list(bots), cells, "ahead of", narrow)
    if "cross_play" in summary:
        found |= {"cross_play": _cross_play(summary, narrow), "alpha_rank": _alpha_rank(summary, narrow)}
    elif len(summary["matchups"]) > 1:
        found["matchups"] = _matchups(summary, narrow)
    if lines := _timed_lines(summary):
        found["thinking"] = _thinking(lines)
    return found


def _standings(bots: dict[str, Json], narrow: bool) -> go.Figure:
    rows = RowPanels(list(bots), ["Win rate", "Rating"], narrow)
    _win_rates(rows, list(bots.values()))
    rows.dots([bot["rating"] for bot in bots.values()], panel=2, shown=signed)
    return rows.figure


def _matchups(summary: Json, narrow: bool) -> go.Figure:
    labels, bots = [], []
    for matchup in summary["matchups"]:
        shown = formatting.shown_in(matchup, summary)
        labels += [matchup["label"] if len(shown) == 1 else f"{matchup['label']}: {name}" for name, _ in shown]
        bots += [bot for _, bot in shown]
    rows = RowPanels(labels, ["Win rate"], narrow)
    _win_rates(rows, bots)
    return rows.figure


def _timed_lines(summary: Json) -> dict[str, list[Json]]:
    """Bots of one type that met the same rivals under the same options form a line, the quickest first."""
    lines: dict[tuple[str, str], list[Json]] = {}
    for matchup in summary["matchups"]:
        shown, table = formatting.shown_in(matchup, summary), matchup["label"]
        if len(shown) < len(matchup["agents"]):  # The label names the challenger, which varies along the line.
            table = ", ".join(filter(None, [f"among {matchup['table'][-1]}", sweep_label(matchup["swept"])]))
        for name, bot in shown:
            if "thinking_seconds" in bot:
                point = {**bot, "name": name, "value": bot["win_rate"]}
                lines.setdefault((summary["bots"][name]["type"], table), []).append(point)
    return {", ".join(key): sorted(line, key=lambda bot: bot["thinking_seconds"]) for key, line in lines.items()}


def _thinking(lines: dict[str, list[Json]]) -> go.Figure:
    figure = go.Figure(layout=layout(380, showlegend=True))
    for index, (label, bots) in enumerate(lines.items()):
        colour = PALETTE[index % len(PALETTE)]
        line = go.Scatter(x=[bot["thinking_seconds"] for bot in bots], y=[bot["value"] for bot in bots])
        line.update(name=label_text(label), mode="lines+markers", line_color=colour, error_y=errors(bots, colour))
        figure.add_trace(line.update(hovertext=hover([bot["name"] for bot in bots], bots), hoverinfo="x+text"))
    for par in {bot["par"] for bots in lines.values() for bot in bots}:
        figure.add_hline(par, line={"color": INK, "dash": "dot", "width": 1})
    figure.update_xaxes(title="Seconds for one seat's moves in a game", type="log", dtick="D2", tickformat="~g")
    figure.update_yaxes(title={"text": "Win rate", "standoff": 12}, tickformat="~%", rangemode="tozero")
    return figure


def _win_rates(rows: RowPanels, bots: Sequence[Json]) -> None:
    rows.par_marks([bot["par"] for bot in bots])
    rows.dots([{**bot, "value": bot["win_rate"]} for bot in bots])
    rows.figure.update_xaxes(rangemode="tozero", row=1, col=1)


def _cross_play(summary: Json, narrow: bool) -> go.Figure:
    rates, details = summary["cross_play"], summary["cross_play_details"]
    names = list(rates)
    cells: list[list[Json | None]] = [[{"value": rates[a][b], **details[a][b]} for b in names] for a in names]
    figure = duels(names, cells, "among", narrow, even=rates[names[0]][names[0]])
    outline = {"type": "rect", "line": {"color": INK, "width": 2}}
    marked = [(y, x) for y, a in enumerate(names) for x, b in enumerate(names) if details[a][b]["on_cycle"]]
    boxes = [outline | {"x0": x - 0.46, "x1": x + 0.46, "y0": y - 0.44, "y1": y + 0.44} for y, x in marked]
    return figure.update_layout(shapes=boxes)


def _alpha_rank(summary: Json, narrow: bool) -> go.Figure:
    shares = summary["alpha_rank"]
    names = sorted(shares, key=lambda name: -shares[name])
    rows = RowPanels(names, ["Share"], narrow)
    rows.dots([{"value": round(shares[name], 4), **summary["alpha_rank_intervals"][name]} for name in names])
    return rows.figure.update_xaxes(range=[-0.02, 1.02])


def _cards(cards: dict[str, Json], key: str, titles: Sequence[str], narrow: bool) -> go.Figure:
    rows = RowPanels([title(card) for card in cards], titles, narrow, pixels=21)
    rates = [card[key] for card in cards.values()]
    bars = go.Bar(x=[rate["value"] for rate in rates], orientation="h", marker_color="#a9c3e0", error_x=errors(rates))
    rows.add(bars.update(width=rows.thickness, hovertext=hover(rows.labels, rates), hoverinfo="text"), tickformat="~%")
    rows.par_marks([card["par"] for card in cards.values()], panel=2)
    rows.dots([card["win_rate"] for card in cards.values()], panel=2)
    return rows.figure


def _scores(bots: dict[str, Json], narrow: bool) -> go.Figure:
    rows = RowPanels(list(bots), ["Final score", "Mean points by source"], narrow, pixels=32)
    levels = {"lowerfence": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.95}
    boxes = {key: [_quantile(bot["score_counts"], level) for bot in bots.values()] for key, level in levels.items()}
    box = go.Box(**boxes, orientation="h", width=rows.thickness, line={"color": ACCENT, "width": 1.5})
    rows.add(box.update(showlegend=False, hoverinfo="x"))
    for colour, part in zip(PALETTE, next(iter(bots.values()))["points"], strict=False):
        points = [bot["points"][part] for bot in bots.values()]
        bar = go.Bar(x=points, name=part.replace("_", " "), orientation="h", showlegend=any(points))
        rows.add(bar.update(width=rows.thickness, marker_color=colour, hovertemplate="%{x:.1f}"), panel=2, minallowed=0)
    legend = 70 if narrow else 30
    height = rows.figure.layout.height + legend
    return rows.figure.update_layout(barmode="stack", showlegend=True, height=height, margin_b=30 + legend)


def _picks(bots: dict[str, Json], characters: list[str], narrow: bool) -> go.Figure:
    values = [[bot["pick_rates"].get(character) for character in characters] for bot in bots.values()]
    figure = grid(list(bots), [title(character) for character in characters], values, narrow)
    return figure.update_traces(colorscale=[[0, "#ffffff"], [1, "#6d9fd4"]], zmin=0, hoverinfo="skip")


def _turn_order(sizes: list[Json]) -> go.Figure:
    figure = go.Figure(layout=layout(340, showlegend=len(sizes) > 1))
    for index, size in enumerate(sizes):
        rates, colour, name = size["win_rate_by_turn_order"], PALETTE[index], f"{size['players']} players"
        positions = list(range(1, len(rates) + 1))
        par = go.Scatter(x=[0.7, len(rates) + 0.3], y=[1 / len(rates)] * 2, mode="lines", hoverinfo="skip")
        figure.add_trace(par.update(line={"color": colour, "dash": "dot", "width": 1}, showlegend=False))
        line = go.Scatter(x=positions, y=[rate["value"] for rate in rates], error_y=errors(rates, colour), name=name)
        notes = hover([f"{name}, position {position}" for position in positions], rates)
        figure.add_trace(line.update(mode="lines+markers", line_color=colour, hovertext=notes, hoverinfo="text"))
    figure.update_xaxes(title="Position in the first draft (1: the crown)", dtick=1, showgrid=False)
    return figure.update_yaxes(title={"text": "Win rate", "standoff": 12}, tickformat="~%", ticklabelstandoff=4)


def _length(sizes: list[Json]) -> go.Figure:
    figure = go.Figure(layout=layout(340, showlegend=len(sizes) > 1))
    for index, size in enumerate(sizes):
        counts = {int(rounds): games for rounds, games in size["round_counts"].items()}
        rounds = list(range(min(counts), max(counts) + 1))
        shares = (np.array([counts.get(length, 0) for length in rounds]) / sum(counts.values())).tolist()
        trace = go.Bar() if len(sizes) == 1 else go.Scatter(mode="lines+markers", marker_size=4)
        trace.update(x=rounds, y=shares, name=f"{size['players']} players", marker_color=PALETTE[index])
        notes = [f"{length} rounds: {percent(share)}" for length, share in zip(rounds, shares, strict=True)]
        figure.add_trace(trace.update(hovertext=notes, hoverinfo="text+name"))
    figure.update_xaxes(title="Rounds", showgrid=False, tickformat="d")
    return figure.update_yaxes(title="Share of games", tickformat="~%")


def _by_win_rate(cards: dict[str, Json]) -> dict[str, Json]:
    return dict(sorted(cards.items(), key=lambda entry: -(entry[1]["win_rate"]["value"] or 0)))


def _quantile(counts: dict[str, int], level: float) -> int:
    running = np.cumsum(list(counts.values()))
    return int(list(counts)[np.searchsorted(running, math.ceil(level * running[-1]))])
