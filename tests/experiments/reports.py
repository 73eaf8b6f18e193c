"""Results for the tests of reports and figures. Their names mean something to HTML, LaTeX, spreadsheets or paths."""

import json
from pathlib import Path

import numpy as np

from citadels_experiments.config_files import check_config
from citadels_experiments.study.config import StudyConfig
from citadels_experiments.study.plan import make_plan
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.summary import summarise
from tests.project import SAMPLES

NAMES = ["</style><script>window.ran = 1</script>", "=SUM(A1) $\\frac$ 5% & #_", "_../[x] " + "long" * 20]
RIVALS = {
    "title": NAMES[0],
    "games": 16,
    "replays": 2,
    "agents": dict(zip(NAMES, ["greedy", "random", "random"], strict=True)),
    "challenger": NAMES[:2],
}
HOUSE_RULES = {
    "games": 40,
    "replays": 0,
    "agents": ["greedy"],
    "table": ["greedy"] * 4,
    "sweep": {"game": {"house_rules": {"city_size": [3, 7], "districts": {"palace": {"cost": [2, 5]}}}}},
}


def study_summary(variants, results):
    """A study's summary without its training. `results` has, by variant, each seed's win rate and NashConv."""
    seeds = list(range(len(next(iter(results.values())))))
    config = {
        "train": {"encoding": "universal"},
        "variants": variants,
        "seeds": seeds,
        "opponents": "greedy",
        "games": 100,
    }
    plan, out = make_plan(check_config(config, StudyConfig, "study")), Path("study")
    made_by = json.loads((SAMPLES / "study_v1" / "summary.json").read_text())["provenance"]
    runs, records = plan.runs(out), {}
    for run in runs:
        rate, nash_conv = results[run.setting.label][run.seed]
        par = 1 / run.config.table_options()[0].get("players", 4)
        test = {"opponent": str(plan.opponents[0]), "games": 100, "win_rate": rate, "par": par, "inputs": {}}
        samples = np.arange(1, 5) * 1000 + run.seed
        records[run.folder] = RunRecord(
            samples=4000,
            cpu_seconds=1,
            curves={"greedy": [(count, rate * count / samples[-1]) for count in samples]},
            tests=[test],
            inputs={},
            provenance=made_by,
            nash_conv=nash_conv,
            nash_conv_curve=[(count, nash_conv * samples[-1] / count) for count in samples] if nash_conv else [],
        )
    return summarise(plan, out, runs, records, {})


def odd_study():
    variants = {name: {"gae_lambda": 0.5 + number / 10} for number, name in enumerate(NAMES)}
    results = [
        [(0.3 + 0.1 * number + seed / 50, 0.3 - 0.1 * number + seed / 100) for seed in range(3)] for number in range(3)
    ]
    return study_summary(variants, dict(zip(NAMES, results, strict=True)))
