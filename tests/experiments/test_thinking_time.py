import time

import pytest

from citadels_experiments.tournament import charts, run_tournament


class Napper:
    """It sleeps at the one pick that it makes in a round."""

    def __init__(self, nap):
        self.nap = nap

    def act(self, view, rng):
        if view.decision == "pick":
            time.sleep(self.nap)
        return view.legal_actions()[0]


@pytest.fixture(scope="module")
def config():
    return {
        "games": 8,
        "game": {"max_rounds": 2},
        "agents": {"napper": Napper, "greedy": "greedy"},
        "challenger": "napper",
        "sweep": {"agents": {"napper": {"nap": [0.02, 0]}}},
        "replays": 0,
        "timed_games": 3,
    }


@pytest.fixture(scope="module")
def results(config, tmp_path_factory):
    return run_tournament(config, tmp_path_factory.mktemp("timed"))


def test_a_bot_is_charged_for_its_own_moves(results):
    seconds = results.matchups().query("matchup == 0").set_index("bot").thinking_seconds
    assert seconds["napper (nap=0.02)"] >= 2 * 0.02
    assert 0 < seconds["greedy"] < seconds["napper (nap=0.02)"]


def test_the_report_joins_a_bots_variants_with_the_quickest_first(results):
    (line,) = charts.thinking(results.summary).series
    timed = results.matchups().query("bot != 'greedy'").sort_values("thinking_seconds")
    assert (line.x, [rate.value for rate in line.y]) == (list(timed.thinking_seconds), list(timed.win_rate))
    assert "Strength against thinking time" in (results.folder / "report.html").read_text("utf-8")


def test_timing_changes_no_result_and_can_be_added_later(config, tmp_path):
    config = config | {"agents": ["random", "greedy"], "challenger": None, "sweep": {}}
    plain = run_tournament(config | {"timed_games": 0}, tmp_path).matchups()
    assert run_tournament(config, tmp_path).matchups().drop(columns="thinking_seconds").equals(plain)
