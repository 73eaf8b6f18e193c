"""House rules in tournaments, training and `citadels score`."""

import json

import pytest

from citadels_env import Replay
from citadels_experiments.errors import UserError
from citadels_experiments.tournament import run_tournament
from citadels_experiments.training import Trainer
from tests.experiments.command_line import run
from tests.experiments.training.tiny import tiny

DUEL = {"games": 16, "agents": ["heuristic", "greedy"], "challenger": "heuristic", "replays": 0}


def test_the_shipped_sweep_plays_each_combination(tmp_path):
    results = run_tournament("house_rules", tmp_path / "out", overrides=["games=60", "replays=1"])
    rules = [matchup["game"]["house_rules"] for matchup in results.summary["matchups"]]
    assert [(r["city_size"], r["districts"]["monument"]["cost"]) for r in rules] == [
        (size, cost) for size in (7, 8) for cost in (4, 5, 6)
    ]
    rounds = results.games(["matchup", "rounds"]).groupby("matchup").rounds.mean()
    assert rounds[:3].mean() + 0.5 < rounds[3:].mean()
    replay = Replay.load(next((tmp_path / "out").glob("replays/*.json")))
    assert replay.rerun().options.house_rules in rules


@pytest.mark.parametrize("sets", [[None, {"city_size": 2}], [{"city_size": "2"}, {}]])
def test_a_sweep_may_list_whole_sets_and_the_printed_game(sets, tmp_path):
    config = DUEL | {"sweep": {"game": {"house_rules": sets}}}
    results = run_tournament(config, tmp_path / "out")
    rounds = results.games(["matchup", "rounds"]).groupby("matchup").rounds.mean()
    assert [mean < 5 for mean in rounds] == [bool(rules) for rules in sets]
    assert run_tournament(config, tmp_path / "out").summary["matchups"] == results.summary["matchups"]


def test_results_under_other_house_rules_are_not_resumed(tmp_path):
    run_tournament(DUEL, tmp_path / "out")
    with pytest.raises(UserError, match="house_rules"):
        run_tournament(DUEL, tmp_path / "out", overrides=["game.house_rules.city_size=8"])


def test_a_bad_value_in_a_sweep_is_named_before_any_game(tmp_path):
    with pytest.raises(UserError, match=r"house_rules\.city_size must be a whole number from 1 to 20, not 99"):
        run_tournament(DUEL | {"sweep": {"game": {"house_rules": {"city_size": [7, 99]}}}}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_training_tables_may_differ_in_them():
    trainer = Trainer(tiny(encoding="universal", tables=[{}, {"house_rules": {"starting_gold": 30}}]))
    trainer.update()
    assert [table.numbers.starting_gold for table in trainer.collector.plan.options[:2]] == [2, 30]


SHEET = """
house_rules: {city_size: 3, first_bonus: "9", districts: {palace: {cost: 1, points: 7, copies: 4}}}
players:
  A: Palace (1), Palace, Quarry
  B: {city: "Palace, Palace", hand: 3}
"""


def test_score_reads_them_from_the_sheet(tmp_path, capsys):
    (tmp_path / "table.yaml").write_text(SHEET)
    result = run(capsys, "score", tmp_path / "table.yaml", "--json")
    assert json.loads(result.out)["scores"] == [7 + 7 + 5 + 9, 7 + 7]
    assert "too small" not in result.err


def test_score_takes_them_as_options_and_names_a_bad_one(tmp_path, capsys):
    (tmp_path / "table.yaml").write_text(SHEET)
    result = run(capsys, "score", tmp_path / "table.yaml", "--json", "--house-rules", "districts.palace.points=2")
    assert json.loads(result.out)["scores"] == [2 + 2 + 5 + 9, 2 + 2]
    result = run(capsys, "score", tmp_path / "table.yaml", "--house-rules", "city_sise=8")
    assert (result.status, "Did you mean 'city_size'?" in result.err) == (2, True)
