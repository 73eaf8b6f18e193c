"""Turn the runs' records into the plain data of summary.json. It holds nothing that depends on workers or clocks."""

import itertools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import trim_mean

from citadels_agents.specs import BotSpec
from citadels_env import GameOptions
from citadels_experiments.reports.numbers import Json
from citadels_experiments.stats.ratios import Floats, Interval
from citadels_experiments.stats.seeds import chance_of_beating, difference, mean, mean_rate, rate_difference
from citadels_experiments.study.plan import Setting, StudyPlan, Trial
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.results import SUMMARY_VERSION


def summarise(
    plan: StudyPlan, out: Path, runs: Sequence[Trial], records: Mapping[Path, RunRecord], failures: Mapping[Path, str]
) -> Json:
    """`records` and `failures` are by the run's folder."""
    settings = []
    for setting in plan.settings:
        done = [(run, record) for run in runs if run.setting is setting and (record := records.get(run.folder))]
        found = [record for _, record in done]
        settings.append(
            {
                "label": setting.label,
                "set": setting.changes,
                "tables": [GameOptions.of(table).as_dict() for table in setting.config.table_options()],
                "seeds": [run.seed for run, _ in done],
                "folders": [run.folder.relative_to(out).as_posix() for run, _ in done],
                "win_rate": {bot.name: _win_rate(found, bot, plan.config.games) for bot in plan.opponents},
                "trained_against": [bot.name for bot in plan.opponents if _trains_against(setting, bot)],
                "curves": _curves(found, setting),
                **_nash_conv(found),
            }
        )
    made_by = [json.dumps(record.provenance) for record in records.values()]
    provenances = list(map(json.loads, dict.fromkeys(made_by)))
    summary = {
        "version": SUMMARY_VERSION,
        "title": plan.config.title,
        "games": plan.config.games,
        "settings": settings,
        "comparisons": list(_comparisons(settings, plan.config.games)),
        "nash_conv_comparisons": list(_nash_conv_comparisons(settings)),
        "failures": [
            {"label": run.setting.label, "seed": run.seed, "cause": failures[run.folder]}
            for run in runs
            if run.folder in failures
        ],
        "config": plan.resolved_config(),
        "provenance": provenances[0] if provenances else None,
        "other_provenances": provenances[1:],
    }
    return dict(json.loads(json.dumps(summary, default=str)))


def _win_rate(records: Sequence[RunRecord], opponent: BotSpec, games: int) -> Json:
    tests = [test for record in records if (test := record.test(opponent, games))]
    rates = np.array([test.win_rate for test in tests])
    figures = [*mean_rate(rates, games), trim_mean(rates, 0.25), tests[0].par] if tests else []
    named = itertools.zip_longest(("mean", "ci_low", "ci_high", "iqm", "par"), map(float, figures))
    return {"runs": rates.tolist(), **dict(named)}


def _trains_against(setting: Setting, opponent: BotSpec) -> bool:
    """Whether a bot of this type is in the league or is the teacher."""
    return opponent.type in (setting.config.bot(name).type for name in setting.config.trained_with())


def _nash_conv(records: Sequence[RunRecord]) -> Json:
    """Nothing, unless the runs' game is small enough for it."""
    values = np.array([record.nash_conv for record in records if record.nash_conv is not None])
    if not values.size:
        return {}
    figures = zip(("mean", "ci_low", "ci_high", "iqm"), [*mean(values), trim_mean(values, 0.25)], strict=True)
    found = {"nash_conv": {"runs": values.tolist(), **{key: _plain(figure) for key, figure in figures}}}
    curves = [record.nash_conv_curve for record in records if record.nash_conv_curve]
    return found | ({"nash_conv_curve": _mean_curve(curves, mean)} if curves else {})


def _curves(records: Sequence[RunRecord], setting: Setting) -> Json:
    evaluation, curves = setting.config.evaluation, {}
    for name in evaluation.opponents:
        if runs := [record.curves[name] for record in records if record.curves.get(name)]:
            curves[name] = _mean_curve(runs, lambda rates: mean_rate(rates, evaluation.games))
    return curves


def _mean_curve(curves: Sequence[Sequence[tuple[int, float]]], average: Callable[[Floats], Interval]) -> Json:
    """Runs evaluate after whole updates, so at slightly different counts.

    All are read off at the first run's, within the stretch that all of them cover.
    """
    runs = [np.array(curve).T for curve in curves]
    samples = np.unique(runs[0][0].clip(max(run[0, 0] for run in runs), min(run[0, -1] for run in runs)))
    values = np.array([np.interp(samples, *run) for run in runs])
    band = {key: _plain(line) for key, line in zip(("mean", "ci_low", "ci_high"), average(values), strict=True)}
    return {"samples": samples.astype(int).tolist(), "runs": _plain(values), **band}


def _like_pairs(settings: Sequence[Json]) -> Iterator[tuple[Json, Json]]:
    """Settings that played different games cannot be ranked by their results."""
    pairs = itertools.permutations([setting for setting in settings if setting["seeds"]], 2)
    return ((a, b) for a, b in pairs if a["tables"] == b["tables"])


def _comparisons(settings: Sequence[Json], games: int) -> Iterator[Json]:
    for a, b in _like_pairs(settings):
        for opponent in a["win_rate"]:
            first, second = (np.array(setting["win_rate"][opponent]["runs"]) for setting in (a, b))
            yield {
                "a": a["label"],
                "b": b["label"],
                "opponent": opponent,
                "chance": _estimate(chance_of_beating(first, second)),
                "difference": _estimate(rate_difference(first, second, games)),
            }


def _nash_conv_comparisons(settings: Sequence[Json]) -> Iterator[Json]:
    """A run beats another by having the lower NashConv."""
    for a, b in _like_pairs([setting for setting in settings if "nash_conv" in setting]):
        first, second = (np.array(setting["nash_conv"]["runs"]) for setting in (a, b))
        yield {
            "a": a["label"],
            "b": b["label"],
            "chance": _estimate(chance_of_beating(-first, -second)),
            "difference": _estimate(difference(first, second)),
        }


def _estimate(figures: tuple[float, float, float]) -> Json:
    return dict(zip(("value", "ci_low", "ci_high"), _plain(np.array(figures)), strict=True))


def _plain(values: Floats) -> Any:
    """Rounded, and with None for an interval's missing end."""
    return np.where(np.isfinite(values), np.round(values, 6), np.array(None)).tolist()
