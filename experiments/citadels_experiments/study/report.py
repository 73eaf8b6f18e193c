"""A study's report, made from summary.json alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from citadels_experiments.reports.content import Column, Dots, Grid, Lines, Report, Section
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate, Json, Unit, counted, estimate

_CHANCE, _NASH_CONV = Unit(name="%"), Unit(3)
_RUNS = "Each ring is one run. IQM, in the table, is the mean of the middle half of the runs."
_BANDS = """The evaluations during training: the mean of the runs, in a band that is its interval. Each run is
    interpolated to the samples at which the first was evaluated."""

Pairs = dict[tuple[str, str], Json]  # comparisons, by the labels of their two settings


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
        sections=[*_nash_conv(summary), *_win_rates(summary), *_learning_curves(summary), *failures],
        config={key: value for key, value in summary["config"].items() if value != {}},
        provenance=summary["provenance"],
    )


def _nash_conv(summary: Json) -> Iterator[Section]:
    measured = [setting for setting in summary["settings"] if "nash_conv" in setting]
    pairs = {(pair["a"], pair["b"]): pair for pair in summary.get("nash_conv_comparisons", [])}
    for suffix, settings in _by_game(measured).items():
        first = settings[0]["label"]
        ranked = sorted(settings, key=lambda setting: setting["nash_conv"]["mean"])
        labels, found = [s["label"] for s in ranked], [s["nash_conv"] for s in ranked]
        runs = [figures["runs"] for figures in found]
        columns = [
            Column("Setting", labels),
            Column("Runs", list(map(len, runs)), COUNT),
            Column("NashConv", [estimate(figures, "mean") for figures in found], _NASH_CONV, runs=runs),
            Column("IQM", [figures["iqm"] for figures in found], _NASH_CONV),
            *_against_first(f"Difference from {first}", labels, first, pairs, Unit(3, signed=True)),
        ]
        note = f"""NashConv is what the seats together would gain if each played a best response to the run's policy.
            It is exact, lower is better, and an equilibrium has 0. {_RUNS}"""
        yield Section("NashConv", note, Dots(f"nash_conv{suffix}", columns))
        yield from _chances(f"nash_conv_chances{suffix}", labels, pairs, "has a lower NashConv than")
        if curves := {s["label"]: s["nash_conv_curve"] for s in settings if "nash_conv_curve" in s}:
            chart = Lines(f"nash_conv_curves{suffix}", _curve_columns(curves, "NashConv", _NASH_CONV), log_y=True)
            yield Section("NashConv during training", _BANDS, chart)


def _win_rates(summary: Json) -> Iterator[Section]:
    games = _by_game([setting for setting in summary["settings"] if setting["seeds"]])
    for (number, opponent), (suffix, settings) in product(enumerate(summary["config"]["opponents"], 1), games.items()):
        labels, rates = [s["label"] for s in settings], [s["win_rate"][opponent] for s in settings]
        pairs = {(pair["a"], pair["b"]): pair for pair in summary["comparisons"] if pair["opponent"] == opponent}
        marked = [s["label"] + (" *" if opponent in s["trained_against"] else "") for s in settings]
        par, runs = [rate["par"] for rate in rates], [rate["runs"] for rate in rates]
        columns = [
            Column("Setting", marked),
            Column("Runs", list(map(len, runs)), COUNT),
            Column("Win rate", [estimate(rate, "mean") for rate in rates], RATE, par, runs),
            Column("IQM", [rate["iqm"] for rate in rates], RATE),
            Column("Par", par, RATE),
            *_against_first("Lead over the first", labels, labels[0], pairs, POINTS),
        ]
        note = f"A run's network takes one seat and the opponent all the rest. The grey mark is par. {_RUNS}"
        yield Section(f"Against {opponent}", note, Dots(f"win_rates_{number}{suffix}", columns))
        yield from _chances(f"chances_{number}{suffix}", labels, pairs, f"wins more against {opponent} than")


def _by_game(settings: Sequence[Json]) -> dict[str, list[Json]]:
    """Settings that played the same game, by a suffix for the names of their charts.

    The first two releases stored no `tables`, but par tells their sizes apart.
    """
    games = defaultdict(list)
    for setting in settings:
        games[str(setting.get("tables") or [rate["par"] for rate in setting["win_rate"].values()])].append(setting)
    return {f"_game_{number}" if len(games) > 1 else "": alike for number, alike in enumerate(games.values(), 1)}


def _against_first(heading: str, labels: Sequence[str], first: str, pairs: Pairs, unit: Unit) -> list[Column]:
    cells = [None if label == first else estimate(pairs[label, first]["difference"]) for label in labels]
    return [Column(heading, cells, unit)] if len(labels) > 1 else []


def _chances(name: str, labels: Sequence[str], pairs: Pairs, beats: str) -> Iterator[Section]:
    def chance(a: str, b: str) -> Estimate | None:
        return None if a == b else estimate(pairs[a, b]["chance"])

    if len(labels) > 1:
        note = f"""How often a run of the row's setting {beats} a run of the column's. With few seeds the interval is
            wide, even if every run did. A cell is coloured only if its whole interval is above or below a half."""
        grid = Grid.square(name, "Row beats column", labels, chance, _CHANCE, even=0.5)
        yield Section("The chance that one setting beats another", note, grid)


def _learning_curves(summary: Json) -> Iterator[Section]:
    settings = summary["settings"]
    for number, opponent in enumerate(dict.fromkeys(name for setting in settings for name in setting["curves"]), 1):
        curves = {s["label"]: s["curves"][opponent] for s in settings if opponent in s["curves"]}
        chart = Lines(f"curves_{number}", _curve_columns(curves, f"Win rate against {opponent}", RATE))
        yield Section(f"Learning curves against {opponent}", _BANDS, chart)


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
    tests = f" Each run played {counted(summary['games'], 'game')} against each opponent."
    lines = [
        f"{settings} with {seeds} each.{tests if summary['config']['opponents'] else ''}",
        "Intervals are 95% and computed over the runs, so they cover the luck of training too.",
    ]
    if len(_by_game([setting for setting in summary["settings"] if setting["seeds"]])) > 1:
        lines.append("Settings that played different games are shown apart, and not compared.")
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
        lines.append("One seed says nothing of the luck of training, so no interval can be given.")
    if summary["other_provenances"]:
        lines.append("Not all runs were made by the same versions: see other_provenances in summary.json.")
    return lines
