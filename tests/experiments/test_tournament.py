import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from citadels_agents import make_agent
from citadels_env import SCORE_PARTS, Character, District, Replay, play_games
from citadels_experiments.config_files import SHIPPED_CONFIGS, load_config, read_mapping
from citadels_experiments.errors import UserError
from citadels_experiments.tournament import Results, run_tournament
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tournament.plan import make_plan
from tests.experiments.command_line import run
from tests.experiments.tournaments import against_greedy, assert_same_results, contents
from tests.project import SAMPLES

SAMPLE = SAMPLES / "tournament_v1"
MIXED = {
    "seed": 5,
    "replays": 0,
    "games": 240,
    "shard_games": 100,
    "game": {"cast": "random", "uniques": "random", "max_rounds": 9},
    "agents": {"g": "greedy", "r": "random", "r2": "random"},
    "sweep": {"game": {"players": np.arange(2, 9, 3)}},
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return run_tournament(MIXED, tmp_path_factory.mktemp("mixed"))


def test_there_is_a_row_for_each_seat_of_each_game(mixed):
    rows = pd.read_parquet(mixed.folder / "games.parquet")
    assert len(rows) == 240 * (2 + 5 + 8)
    assert list(rows.game.unique()) == list(range(720))
    assert (rows.groupby("game").won.sum() == 1).all()
    assert (rows.score == rows.groupby("game").score.transform("max"))[rows.won].all()
    assert (rows[[f"points_{part}" for part in SCORE_PARTS]].sum(axis=1) == rows.score).all()
    assert (rows.filter(like="picks_").sum(axis=1) == rows.rounds * np.where(rows.players < 4, 2, 1)).all()


def test_every_bot_of_a_deal_plays_every_seat_equally(mixed):
    rows, deal = mixed.games(), ["matchup", "seed"]
    counts = rows.groupby([*deal, "bot", "seat"], observed=True).size().groupby([*deal, "bot"])
    assert (counts.nunique() == 1).all()
    assert (rows.groupby(deal).game.nunique() == rows.groupby(deal).players.first()).all()


def test_the_summary_agrees_with_the_rows(mixed):
    rows, summary = mixed.games(), mixed.summary
    assert summary["games"] == 720
    assert 0 < summary["truncated"] == rows[rows.seat == 0].truncated.sum() < 720
    for name, bot in summary["agents"].items():
        own = rows[rows.bot == name]
        assert (bot["seats"], bot["win_rate"]) == (len(own), pytest.approx(own.won.mean()))
        assert (bot["par"], bot["score"]["value"]) == pytest.approx(((1 / own.players).mean(), own.score.mean()))
        assert bot["score_counts"] == {str(score): count for score, count in own.score.value_counts().items()}
        kings = own[own.cast_mask & 1 << Character.KING > 0]
        assert bot["pick_rates"]["king"] == pytest.approx(kings.picks_king.sum() / kings.rounds.sum(), abs=1e-6)
    pairs = rows[rows.bot == "g"].merge(rows[rows.bot == "r"], on="game")
    assert summary["head_to_head"]["g"]["r"]["value"] == pytest.approx((pairs.place_x < pairs.place_y).mean(), abs=1e-6)
    by_turn = [rate["value"] for rate in summary["table_sizes"][1]["win_rate_by_turn_order"]]
    assert by_turn == pytest.approx(list(rows[rows.players == 5].groupby("turn_order").won.mean()), abs=1e-6)
    thief, keep = summary["characters"]["thief"], summary["districts"]["keep"]
    assert thief["win_rate"]["value"] == pytest.approx(np.average(rows.won, weights=rows.picks_thief), abs=1e-6)
    assert keep["win_rate"]["value"] == pytest.approx(rows[rows.built_keep].won.mean(), abs=1e-6)
    with_keep = rows[rows.uniques_mask & 1 << District.KEEP > 0]
    assert keep["build_rate"]["value"] == pytest.approx(with_keep.built_keep.mean(), abs=1e-6)
    assert mixed.standings().index[0] == "g"
    assert list(mixed.matchups().players.unique()) == [2, 5, 8]


def test_the_interval_is_that_of_the_blocks(tmp_path):
    config = {"games": 2000, "agents": ["greedy", "random"], "table": ["greedy", "greedy", "greedy", "random"]}
    results = run_tournament(config, tmp_path, overrides=["game.max_rounds=3"])
    blocks = results.games().query("bot == 'random'").groupby("deal").won.mean()
    expected = stats.t.interval(0.95, len(blocks) - 1, blocks.mean(), stats.sem(blocks))
    bot = results.summary["agents"]["random"]
    assert (bot["ci_low"], bot["ci_high"]) == pytest.approx(expected, abs=0.002)


def test_rotation_makes_copies_of_a_bot_tie_exactly(tmp_path):
    bot = run_tournament(against_greedy("greedy", games=40), tmp_path).summary["agents"]["mine"]
    assert bot["ci_low"] < bot["win_rate"] == 0.25 < bot["ci_high"]


def test_results_do_not_depend_on_the_workers(mixed, tmp_path):
    assert_same_results(mixed.folder, run_tournament(MIXED, tmp_path, workers=2).folder)


def test_another_seed_plays_other_deals(mixed, tmp_path):
    other = run_tournament({**MIXED, "seed": 6, "games": 16}, tmp_path)
    assert not set(other.games().seed) & set(mixed.games().seed)


@pytest.mark.parametrize("game", [0, 239, 240, 719])
def test_any_game_becomes_a_replay(mixed, tmp_path, game, capsys):
    assert run(capsys, "extract", mixed.folder, game, "--out", tmp_path / "game.json").status == 0
    replay, rows = Replay.load(tmp_path / "game.json"), mixed.games().query("game == @game")
    assert list(replay.rerun().scores) == list(rows.score)
    assert list(replay.names) == list(rows.bot)


def test_seats_in_any_order_give_the_engines_own_games(mixed):
    agents = {"g": make_agent("greedy"), "r": make_agent("random"), "r2": make_agent("random")}
    for _, rows in mixed.games().query("players == 5").groupby("game"):
        options = {**MIXED["game"], "players": 5}
        (outcome,) = play_games([agents[name] for name in rows.bot], rows.seed[:1], options)
        assert list(outcome["score"][:5]) == list(rows.score)


def test_a_game_that_was_not_played_is_refused(mixed):
    with pytest.raises(UserError, match="no game 720"):
        mixed.replay(720)


@pytest.mark.parametrize(("a", "b", "verdict"), [("greedy", "random", "better"), ("random", "greedy", "not better")])
def test_a_sequential_test_stops_at_the_same_game_for_any_workers(tmp_path, a, b, verdict):
    config = {"games": 10**9, "replays": 0, "agents": [a, b], "challenger": a, "sequential": {"a": a, "b": b}}
    one, two = (run_tournament(config, tmp_path / str(workers), workers=workers) for workers in (1, 2))
    assert one.summary["matchups"][0]["sequential"]["verdict"] == verdict
    assert one.summary["games"] == len(one.games()) / 4 < 5000
    assert_same_results(one.folder, two.folder)


def test_a_sequential_test_that_runs_out_of_games_is_undecided(tmp_path):
    results = run_tournament(against_greedy("greedy", sequential={"a": "mine", "b": "greedy"}), tmp_path)
    assert results.summary["matchups"][0]["sequential"]["verdict"] == "undecided"


def test_damaged_and_missing_shards_are_played_again(mixed, tmp_path):
    copy = shutil.copytree(mixed.folder, tmp_path / "copy")
    cut, missing, flipped, *_ = sorted((copy / "games.parquet").iterdir())
    cut.write_bytes(cut.read_bytes()[:500])
    missing.unlink()
    flipped.write_bytes(flipped.read_bytes()[:100] + bytes(50) + flipped.read_bytes()[150:])
    assert_same_results(mixed.folder, run_tournament(MIXED, copy).folder)


def test_the_folder_of_another_config_is_left_untouched(mixed):
    before = contents(mixed.folder)
    with pytest.raises(UserError, match="seed is 5 there and 6 here"):
        run_tournament({**MIXED, "seed": 6}, mixed.folder)
    assert contents(mixed.folder) == before


def test_a_config_as_people_type_it_gives_the_same_results(tmp_path, capsys):
    uniques = [district.name.lower() for district in District][-14:]
    typed = ", ".join(name.replace("_", " ").title().replace("Thieves", "Thieves'") for name in uniques)
    template = "seed: {}\ngames: {}\ngame:\n  cast: {}\n  uniques: [{}]\nagents:\n  a: {{type: {}}}\n  b: random\n"
    texts = {
        "clean": template.format(10000, 40, "cunning_agents", ", ".join(uniques), "greedy").encode(),
        "typed": template.format("10_000", "4e1", "Cunning Agents", typed, "GREEDY")
        .replace("\n", "\r\n")
        .encode("utf-16"),
    }
    assert "Thieves' Den" in typed
    for name, text in texts.items():
        (tmp_path / f"{name}.yaml").write_bytes(text)
        assert run(capsys, "tournament", tmp_path / f"{name}.yaml", "--out", tmp_path / name).status == 0
    assert_same_results(tmp_path / "clean", tmp_path / "typed")


def test_names_are_not_markup_on_screen(tmp_path, capsys):
    config = {"games": 8, "title": "[/x]", "agents": {"[bold]a[/]": "greedy", "b\x1b[2J:smile:": "random"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    status, screen, _ = run(capsys, "tournament", tmp_path / "config.json", "--out", tmp_path)
    assert status == 0
    assert all(text in screen for text in ("[/x]", "[bold]a[/]", "b\\x1b[2J:smile:", "0 cut short"))


def test_a_mistake_names_the_file_and_exits_with_2(tmp_path, capsys):
    (tmp_path / "mine.yaml").write_text("agents: [greedy, random]\ngame: {players: 9}")
    status, _, error = run(capsys, "tournament", tmp_path / "mine.yaml", "--out", tmp_path / "out")
    assert status == 2
    assert "mine.yaml: game.players: " in error


@pytest.mark.parametrize("name", [p.stem for p in SHIPPED_CONFIGS.glob("*.yaml") if "agents" in read_mapping(p)])
def test_shipped_tournaments_are_valid(name):
    matchups = make_plan(load_config(name, TournamentConfig)).matchups
    assert all(a.first_game + a.games == b.first_game for a, b in itertools.pairwise(matchups))
    assert matchups


def test_the_leaderboard_has_every_built_in_bot_and_a_balanced_schedule():
    (matchup,) = make_plan(load_config("leaderboard", TournamentConfig)).matchups
    assert set(matchup.bots) == {"random", "greedy", "heuristic", "mcts", "ppo", "champion"}
    assert matchup.deals % matchup.cycle == 0


def test_results_of_the_first_release_still_open():
    results = Results(SAMPLE)
    assert results.games().groupby("bot", observed=True).won.mean().to_dict() == results.standings().win_rate.to_dict()


def test_results_of_a_later_release_are_refused(tmp_path):
    (tmp_path / "summary.json").write_text('{"version": 99}')
    with pytest.raises(UserError, match="version 99"):
        Results(tmp_path)
