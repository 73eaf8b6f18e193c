import json

import numpy as np
import pytest
from scipy import stats

from citadels_experiments.reports.page import render_html
from citadels_experiments.study.report import describe
from tests.experiments.reports import study_summary
from tests.project import SAMPLES

PLAIN, TUNED = [0.31, 0.42, 0.36], [0.05, 0.11, 0.02]


@pytest.fixture(scope="module")
def small():
    results = {"plain": [(0.6, value) for value in PLAIN], "tuned": [(0.5, value) for value in TUNED]}
    return study_summary({"plain": {}, "tuned": {"gae_lambda": 0.5}}, results)


def test_nash_conv_is_averaged_over_seeds_with_students_interval(small):
    plain, tuned = (setting["nash_conv"] for setting in small["settings"])
    assert plain["runs"] == PLAIN
    expected = np.mean(PLAIN), *stats.ttest_1samp(PLAIN, 0).confidence_interval()
    assert (plain["mean"], plain["ci_low"], plain["ci_high"]) == pytest.approx(expected, abs=1e-6)
    assert tuned["ci_low"] == 0  # No policy has less.


def test_the_lower_nash_conv_wins_and_leads_the_report_whatever_the_win_rates(small):
    _, pair = small["nash_conv_comparisons"]
    assert (pair["a"], pair["b"], pair["chance"]["value"]) == ("tuned", "plain", 1)
    assert pair["chance"]["ci_low"] < 0.5
    welch = stats.ttest_ind(TUNED, PLAIN, equal_var=False).confidence_interval()
    assert (pair["difference"]["ci_low"], pair["difference"]["ci_high"]) == pytest.approx(welch, abs=1e-6)
    first = describe(small).sections[0]
    assert (first.heading, first.table.labels) == ("NashConv", ["tuned", "plain"])


def test_a_curve_covers_only_what_every_run_measured(small):
    assert small["settings"][0]["nash_conv_curve"]["samples"] == [1002, 2000, 3000, 4000]


def test_one_seed_gives_nash_conv_no_interval():
    summary = study_summary({"a": {}, "b": {"gae_lambda": 0.5}}, {"a": [(0.5, 0.2)], "b": [(0.5, 0.1)]})
    assert summary["settings"][0]["nash_conv"]["ci_high"] is None
    assert summary["nash_conv_comparisons"][0]["difference"] == {"value": 0.1, "ci_low": None, "ci_high": None}
    assert "no interval" in render_html(describe(json.loads(json.dumps(summary, allow_nan=False))))


def test_only_settings_that_played_the_same_game_are_compared():
    variants = {
        "four": {},
        "four, tuned": {"gae_lambda": 0.5, "game": {"players": 4}},
        "two": {"game": {"players": 2}},
        "other cast": {"game": {"cast": "random"}},
    }
    summary = study_summary(
        variants, {name: [(0.3 + n / 10, None), (0.32 + n / 10, None)] for n, name in enumerate(variants)}
    )
    assert [(pair["a"], pair["b"]) for pair in summary["comparisons"]] == [
        ("four", "four, tuned"),
        ("four, tuned", "four"),
    ]
    tables = describe(summary).tables
    assert [table.labels for name, table in tables.items() if name.startswith("win_rates")] == [
        ["four", "four, tuned"],
        ["two"],
        ["other cast"],
    ]
    # Two runs that each beat two others are no certainty, and the page says so.
    assert tables["chances_1_game_1"].columns[1].text(1).startswith("100% (")
    assert tables["chances_1_game_1"].columns[1].cells[1].low < 0.5


def test_a_stored_study_is_not_compared_across_pars():
    summary = json.loads((SAMPLES / "study_v1" / "summary.json").read_text())
    assert "chances_1" in describe(summary).tables
    for rate in summary["settings"][1]["win_rate"].values():
        rate["par"] = 0.5
    assert not [name for name in describe(summary).tables if name.startswith("chances")]
