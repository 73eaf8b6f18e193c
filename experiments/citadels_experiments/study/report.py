"""A study's report.html, and its figures, each made from summary.json alone."""

from pathlib import Path

import plotly.graph_objects as go

from citadels_experiments.reports.numbers import Json, percent
from citadels_experiments.reports.page import render_html
from citadels_experiments.reports.plots import MUTED, PALETTE, RowPanels, duels, hover, label_text, layout
from citadels_experiments.study import formatting

_TEMPLATE = Path(__file__).with_name("templates") / "report.html"
_DASHES = ["solid", "dash", "dot", "dashdot"]


def render_report(summary: Json) -> str:
    config = {key: value for key, value in summary["config"].items() if value != {}}
    return render_html(_TEMPLATE, summary, figures, config, formatting=formatting, curves=_curve_opponents(summary))


def figures(summary: Json, narrow: bool = False) -> dict[str, go.Figure]:
    found = {f"curves-{n}": _curves(summary, opponent) for n, opponent in enumerate(_curve_opponents(summary))}
    settings = [setting for setting in summary["settings"] if setting["seeds"]]
    for number, opponent in enumerate(summary["config"]["opponents"]):
        if settings:
            found[f"final-{number}"] = _final(settings, opponent, narrow)
        if len(settings) > 1:
            labels = [setting["label"] for setting in settings]
            chances = {(c["a"], c["b"]): c["chance"] for c in summary["comparisons"] if c["opponent"] == opponent}
            cells = [[chances.get((a, b)) for b in labels] for a in labels]
            found[f"chances-{number}"] = duels(labels, cells, "beats", narrow)
    return found


def _curve_opponents(summary: Json) -> list[str]:
    return list(dict.fromkeys(name for setting in summary["settings"] for name in setting["curves"]))


def _final(settings: list[Json], opponent: str, narrow: bool) -> go.Figure:
    rows = RowPanels([setting["label"] for setting in settings], ["Final win rate"], narrow, pixels=34)
    rates = [setting["win_rate"][opponent] for setting in settings]
    runs = [
        (rate, y + 8, f"seed {seed}: {percent(rate)}")
        for setting, y in zip(settings, rows.y, strict=True)
        for seed, rate in zip(setting["seeds"], setting["win_rate"][opponent]["runs"], strict=True)
    ]
    x, y, notes = zip(*runs, strict=True)
    marker = {"color": MUTED, "size": 5, "symbol": "circle-open"}
    rows.add(go.Scatter(x=x, y=y, mode="markers", marker=marker, hovertext=notes, hoverinfo="text"))
    rows.par_marks([rate["par"] for rate in rates])
    rows.dots([{**rate, "value": rate["mean"]} for rate in rates])
    return rows.figure


def _curves(summary: Json, opponent: str) -> go.Figure:
    figure, legend_lines = go.Figure(), 0
    for index, setting in enumerate(summary["settings"]):
        if curve := setting["curves"].get(opponent):
            samples, name = curve["samples"], label_text(setting["label"])
            colour, dash = PALETTE[index % len(PALETTE)], _DASHES[index // len(PALETTE) % len(_DASHES)]
            if len(curve["runs"]) > 1:
                band = go.Scatter(x=samples + samples[::-1], y=curve["ci_high"] + curve["ci_low"][::-1], fill="toself")
                band.update(mode="lines", line={"color": colour, "width": 4 if len(samples) == 1 else 0})
                figure.add_trace(band.update(fillcolor=colour, opacity=0.15, hoverinfo="skip", showlegend=False))
                figure.data[-1].legendgroup = name
            points = zip(curve["mean"], curve["ci_low"], curve["ci_high"], strict=True)
            notes = hover(
                [f"{setting['label']} at {count:,}" for count in samples],
                [{"value": mean, "ci_low": low, "ci_high": high} for mean, low, high in points],
            )
            line = go.Scatter(x=samples, y=curve["mean"], name=name, legendgroup=name, mode="lines+markers")
            line.update(line={"color": colour, "dash": dash}, marker_size=4, hovertext=notes, hoverinfo="text")
            figure.add_trace(line)
            legend_lines += 1 + name.count("<br>")
    legend = 22 * legend_lines
    figure.update_layout(layout(380 + legend, showlegend=True), overwrite=True)
    figure.update_layout(margin={"t": 10, "b": 60 + legend}, legend={"orientation": "v", "maxheight": legend + 20})
    figure.update_xaxes(title="Samples", rangemode="tozero")
    return figure.update_yaxes(title="Win rate", tickformat="~%", rangemode="tozero")
