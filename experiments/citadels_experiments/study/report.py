"""A study's report, made from summary.json alone."""

from collections.abc import Iterator, Sequence

from citadels_experiments.reports.content import Column, Dots, Grid, Lines, Report, Section
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate, Json, Unit, counted, estimate
from citadels_experiments.reports.page import render_html

_CHANCE = Unit(name="%")


def render_report(summary: Json) -> str:
    return render_html(describe(summary))


def describe(summary: Json) -> Report:
    failures = [
        Section(f"Failed: {run['label']}, seed {run['seed']}", "The same command tries again.", listing=run["cause"])
        for run in summary["failures"]
    ]
    return Report(
        title=summary["title"],
        lines=_lines(summary),
        verdicts=[],
        cautions=_cautions(summary),
        sections=[*_win_rates(summary), *_learning_curves(summary), *failures],
        config={key: value for key, value in summary["config"].items() if value != {}},
        provenance=summary["provenance"],
    )


def _win_rates(summary: Json) -> Iterator[Section]:
    settings = [setting for setting in summary["settings"] if setting["seeds"]]
    for number, opponent in enumerate(summary["config"]["opponents"] if settings else [], 1):
        rates = [setting["win_rate"][opponent] for setting in settings]
        pairs = {(pair["a"], pair["b"]): pair for pair in summary["comparisons"] if pair["opponent"] == opponent}
        labels = [setting["label"] for setting in settings]
        marked = [s["label"] + (" *" if opponent in s["trained_against"] else "") for s in settings]
        par, runs = [rate["par"] for rate in rates], [rate["runs"] for rate in rates]
        leads = [estimate(pairs.get((label, labels[0]), {}).get("difference")) for label in labels]
        columns = [
            Column(f"Against {opponent}", marked),
            Column("Runs", list(map(len, runs)), COUNT),
            Column("Win rate", [estimate(rate, "mean") for rate in rates], RATE, par, runs),
            Column("IQM", [rate["iqm"] for rate in rates], RATE),
            Column("Par", par, RATE),
            Column("Lead over first", leads, POINTS),
        ]
        note = """A run's network takes one seat and the opponent all the rest. Each ring is one run, and the grey mark
            is par. IQM, in the table, is the mean of the middle half of the runs."""
        yield Section(f"Against {opponent}", note, Dots(f"win_rates_{number}", columns))
        if pairs:
            note = f"How often a run of the row's setting beats one of the column's against {opponent}."
            yield Section(
                "The chance that one setting beats another", note, _chances(f"chances_{number}", labels, pairs)
            )


def _chances(name: str, labels: Sequence[str], pairs: dict[tuple[str, str], Json]) -> Grid:
    chances = {pair: estimate(found["chance"]) for pair, found in pairs.items()}
    return Grid.square(name, "Setting", labels, lambda a, b: chances.get((a, b)), _CHANCE, even=0.5)


def _learning_curves(summary: Json) -> Iterator[Section]:
    settings = summary["settings"]
    for number, opponent in enumerate(dict.fromkeys(name for setting in settings for name in setting["curves"]), 1):
        curves = {s["label"]: s["curves"][opponent] for s in settings if opponent in s["curves"]}
        chart = Lines(f"curves_{number}", _curve_columns(curves, f"Win rate against {opponent}", RATE))
        note = "The evaluations during training: the mean of the runs, in a band that is its interval."
        yield Section(f"Learning curves against {opponent}", note, chart)


def _curve_columns(curves: dict[str, Json], heading: str, unit: Unit) -> list[Column]:
    points = [
        (label, samples, Estimate(*figures) if len(curve["runs"]) > 1 else figures[0])
        for label, curve in curves.items()
        for samples, *figures in zip(curve["samples"], curve["mean"], curve["ci_low"], curve["ci_high"], strict=True)
    ]
    labels, samples, values = zip(*points, strict=True)
    return [Column("Setting", labels), Column("Samples", samples, COUNT), Column(heading, values, unit)]


def _lines(summary: Json) -> list[str]:
    settings, seeds = counted(len(summary["settings"]), "setting"), counted(len(summary["config"]["seeds"]), "seed")
    lines = [
        f"{settings} with {seeds} each. Each run played {counted(summary['games'], 'game')} against each opponent.",
        "Intervals are 95% and computed over the runs, so they cover the luck of training too.",
    ]
    if any(setting["trained_against"] for setting in summary["settings"]):
        lines.append("* Trained against that kind of opponent, or taught by it.")
    return lines


def _cautions(summary: Json) -> list[str]:
    lines = [
        f"{run['label']}, seed {run['seed']} failed: {run['cause'].splitlines()[0]}" for run in summary["failures"]
    ]
    if lines:
        lines.append("Failed runs are left out, which flatters a setting that fails because it is unstable.")
    if len(summary["config"]["seeds"]) == 1:
        lines.append("One seed says nothing of the luck of training, so the intervals run from 0 to 100.")
    if summary["other_provenances"]:
        lines.append("Not all runs were made by the same versions: see other_provenances in summary.json.")
    return lines
