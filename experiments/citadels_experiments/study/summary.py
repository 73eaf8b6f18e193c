"""Turn the runs' records into the plain data of summary.json. It holds nothing that depends on workers or clocks."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import trim_mean

from citadels_agents.specs import BotSpec
from citadels_experiments.reports.numbers import Json
from citadels_experiments.stats.seeds import chance_of_beating, difference, mean_rate
from citadels_experiments.study.plan import Run, Setting, StudyPlan
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.results import SUMMARY_VERSION
from citadels_experiments.training.config import PAST, SELF


def summarise(
    plan: StudyPlan,
    out: Path,
    runs: Sequence[Run],
    records: Mapping[Path, RunRecord | None],
    failures: Mapping[Path, str],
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
                "seeds": [run.seed for run, _ in done],
                "folders": [run.folder.relative_to(out).as_posix() for run, _ in done],
                "win_rate": {bot.name: _win_rate(found, bot, plan.config.games) for bot in plan.opponents},
                "trained_against": [bot.name for bot in plan.opponents if _trains_against(setting, bot)],
                "curves": _curves(found, setting),
            }
        )
    made_by = [json.dumps(record.provenance) for record in records.values() if record]
    provenances = list(map(json.loads, dict.fromkeys(made_by)))
    summary = {
        "version": SUMMARY_VERSION,
        "title": plan.config.title,
        "games": plan.config.games,
        "settings": settings,
        "comparisons": list(_comparisons(settings, plan.config.games)),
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
    config = setting.config
    names = [*config.opponents(), *([config.warm_start.teacher] if config.warm_start.samples else [])]
    return opponent.type in (config.bot(name).type for name in names if name not in (SELF, PAST))


def _curves(records: Sequence[RunRecord], setting: Setting) -> Json:
    """Runs evaluate after whole updates, so at slightly different counts. All are read off at the first run's."""
    curves = {}
    for name in setting.config.evaluation.opponents:
        if runs := [np.array(record.curves[name]).T for record in records if record.curves.get(name)]:
            samples = runs[0][0]
            rates = np.array([np.interp(samples, *run) for run in runs])
            band = zip(("mean", "ci_low", "ci_high"), mean_rate(rates, setting.config.evaluation.games), strict=True)
            figures = {key: values.round(6).tolist() for key, values in [("runs", rates), *band]}
            curves[name] = {"samples": samples.astype(int).tolist(), **figures}
    return curves


def _comparisons(settings: Sequence[Json], games: int) -> Iterator[Json]:
    for a, b in itertools.permutations([setting for setting in settings if setting["seeds"]], 2):
        for opponent in a["win_rate"]:
            first, second = (np.array(setting["win_rate"][opponent]["runs"]) for setting in (a, b))
            yield {
                "a": a["label"],
                "b": b["label"],
                "opponent": opponent,
                "chance": _estimate(chance_of_beating(first, second)),
                "difference": _estimate(difference(first, second, games)),
            }


def _estimate(figures: tuple[float, float, float]) -> Json:
    return {key: round(figure, 6) for key, figure in zip(("value", "ci_low", "ci_high"), figures, strict=True)}
