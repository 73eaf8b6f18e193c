"""Challengers and the values of a sweep meet the same deals, and are compared deal by deal."""

import shutil

import numpy as np
import pytest
from scipy import stats

from citadels_experiments.errors import UserError
from citadels_experiments.tournament import run_tournament
from tests.experiments.tournaments import assert_same_results
from tests.project import SAMPLES

AGENTS = {"a": "heuristic", "copy": "heuristic", "b": {"type": "heuristic", "style": "rusher"}, "field": "greedy"}
RIVALS = {"seed": 2, "games": 400, "shard_games": 120, "replays": 0, "agents": AGENTS, "challenger": ["a", "copy", "b"]}


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    return run_tournament(RIVALS, tmp_path_factory.mktemp("rivals"))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    config = {"games": 400, "replays": 0, "agents": ["heuristic", "greedy"], "challenger": "heuristic"}
    swept = {"players": [4, 2], "house_rules": {"city_size": [3, 5]}}
    return run_tournament(config | {"sweep": {"game": swept}}, tmp_path_factory.mktemp("sweep"))


def by_deal(rows, column):
    return rows.groupby("seed")[column].mean().astype(float)


def paired(a, b):
    return (a - b).mean(), *stats.ttest_rel(a, b).confidence_interval()


def figures(found, key="value"):
    return pytest.approx((found[key], found["ci_low"], found["ci_high"]), abs=1e-6)


def test_challengers_meet_the_same_deals_seats_and_streams(rivals):
    rows = rivals.games()
    a, copy, b = (rows[rows.matchup == number].reset_index(drop=True) for number in range(3))
    assert a.drop(columns=["game", "matchup", "bot"]).equals(copy.drop(columns=["game", "matchup", "bot"]))
    assert list(a.seed) == list(b.seed)
    assert list(a.bot == "a") == list(b.bot == "b")
    assert (rivals.summary["games"], rivals.summary["deals"]) == (1200, 100)


def test_two_copies_of_a_bot_differ_by_exactly_nothing(rivals):
    same = {"a": "a", "b": "copy", "field": "field", "mean": 0, "ci_low": 0, "ci_high": 0}
    assert rivals.summary["differences"][0] == same


def test_a_difference_has_the_interval_of_the_paired_t_test(rivals):
    rows, differences = rivals.games(), rivals.summary["differences"]
    assert [(found["a"], found["b"]) for found in differences] == [("a", "copy"), ("a", "b"), ("copy", "b")]
    assert paired(*(by_deal(rows[rows.bot == bot], "won") for bot in "ab")) == figures(differences[1], "mean")


def test_the_same_deals_are_not_counted_twice_in_pooled_figures(rivals):
    scores = by_deal(rivals.games().query("bot == 'field'"), "score")
    expected = scores.mean(), *stats.ttest_1samp(scores, 0).confidence_interval()
    assert expected == figures(rivals.summary["agents"]["field"]["score"])
    own = rivals.summary["matchups"][0]["agents"]["a"]
    assert (own["win_rate"], own["ci_low"], own["ci_high"]) == figures(rivals.summary["agents"]["a"], "win_rate")


def test_settings_are_compared_deal_by_deal_and_only_at_one_par(sweep):
    rows = sweep.games().query("bot == 'heuristic'")
    four, two = sweep.summary["differences"]
    assert (four["a"], four["b"]) == tuple(f"players=4, house_rules.city_size={size}" for size in (3, 5))
    assert (two["bot"], two["field"], two["a"][:9], two["b"][:9]) == ("heuristic", "greedy", "players=2", "players=2")
    assert paired(*(by_deal(rows[rows.matchup == number], "won") for number in (0, 1))) == figures(four, "mean")


def test_each_setting_has_its_own_length_scores_seats_and_cards(sweep):
    rows, settings = sweep.games(), sweep.summary["settings"]
    for number, setting in enumerate(settings):
        own = rows[rows.matchup == number]
        means = own.rounds.mean(), own.score.mean(), own.groupby("game").score.max().mean()
        assert [setting[key]["value"] for key in ("rounds", "score", "winning_score")] == pytest.approx(means, abs=1e-6)
        seats = [seat["value"] for seat in setting["win_rate_by_turn_order"]]
        assert seats == pytest.approx(list(own.groupby("turn_order").won.mean()))
        manor, king = setting["districts"]["manor"], setting["characters"]["king"]
        assert manor["win_rate"]["value"] == pytest.approx(own[own.built_manor].won.mean(), abs=1e-6)
        assert king["win_rate"]["value"] == pytest.approx(np.average(own.won, weights=own.picks_king), abs=1e-6)
    assert paired(*(by_deal(rows[rows.matchup == n], "rounds") for n in (1, 0))) == figures(
        settings[1]["change"]["rounds"]
    )
    assert ["win_rate_by_turn_order" in setting["change"] for setting in settings] == [False, True, False, False]


def test_a_sequential_test_compares_two_challengers_and_stops_both(tmp_path):
    config = {"games": 10**9, "replays": 0, "shard_games": 160, "sequential": {"a": "good", "b": "poor", "margin": 0.1}}
    config |= {"agents": {"good": "heuristic", "poor": "greedy", "field": "greedy"}, "challenger": ["good", "poor"]}
    one, two = (run_tournament(config, tmp_path / str(workers), workers=workers) for workers in (1, 2))
    good, poor = one.summary["matchups"]
    assert good["sequential"] == poor["sequential"]
    assert good["sequential"]["verdict"] == "better"
    assert good["games"] == poor["games"] < 2000
    assert good["sequential"]["difference"] == pytest.approx(one.summary["differences"][0]["mean"], abs=1e-6)
    assert_same_results(one.folder, two.folder)


def test_setting_a_key_that_the_sweep_replaces_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"game\.players is swept.*sweep\.game\.players"):
        run_tournament("heuristic_players", tmp_path, overrides=["game.players=5"])


def test_a_tournament_from_before_the_pairing_resumes_on_its_own_deals(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    agents = {"a": "greedy", "b": "greedy", "field": "random"}
    config = {"seed": 7, "games": 16, "shard_games": 8, "replays": 0, "agents": agents, "challenger": ["a", "b"]}
    folder = shutil.copytree(SAMPLES / "tournament_unfinished_v1", tmp_path / "old")
    with pytest.raises(UserError, match="same_deals"):
        run_tournament(config | {"same_deals": True}, folder)
    results = run_tournament(config, "~/old")
    # What the release that began it gives when it is not interrupted.
    assert list(results.games().groupby("matchup").seed.first()) == [7269962161125816, 8270252881259973]
    assert results.games().groupby("bot", observed=True).score.sum().to_dict() == {"a": 474, "b": 446, "field": 1149}
    assert results.summary["agents"]["field"]["score"] == {"value": 11.96875, "ci_low": 10.464631, "ci_high": 13.472869}
    assert results.summary["differences"][0]["ci_low"] < 0 < results.summary["differences"][0]["ci_high"]
    assert results.games().equals(run_tournament(config | {"same_deals": False}, tmp_path / "new").games())
