import json
import shutil

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from citadels_agents import make_agent
from citadels_agents.seats import seat_rng
from citadels_env import Game
from citadels_env.actions import to_action
from citadels_env.observations import ENCODINGS
from citadels_experiments.dataset import open_dataset, searching, write_dataset, writing
from citadels_experiments.errors import UserError
from citadels_experiments.runs import RunFolder
from citadels_experiments.tournament import run_tournament
from tests.experiments.command_line import run
from tests.experiments.tournaments import against_greedy, users_bot
from tests.project import SAMPLES


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    config = {"games": 12, "replays": 0, "shard_games": 4, "agents": ["heuristic", "greedy", "random"]}
    return run_tournament(config, tmp_path_factory.mktemp("compiled"))


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    config = against_greedy({"type": "mcts", "simulations": 8}, games=4, game={"max_rounds": 2})
    return run_tournament(config, tmp_path_factory.mktemp("searched"))


def choices(results, number):
    """Each real choice of a game, from its replay: the step, the chooser's view and the action."""
    replay = results.replay(number, policies=False)
    game = Game(replay.seed, **replay.options)
    for step, action in enumerate(replay.actions):
        if len(game.legal_actions()) > 1:
            yield step, game.view(game.actor), to_action(action)
        game.step(action)


def assert_rows_are_the_games(path, results, encoding="universal"):
    rows, seats = pd.read_parquet(path), results.games().set_index(["game", "seat"])
    expected = [(game, *choice) for game in range(results.summary["games"]) for choice in choices(results, game)]
    assert len(rows) == len(expected)
    for row, (game, step, view, action) in zip(rows.itertuples(), expected, strict=True):
        assert (row.game, row.step, row.seat, row.action) == (game, step, view.seat, action)
        assert np.array_equal(row.observation, view.observation(encoding))
        assert np.array_equal(row.action_mask, view.action_mask())
    outcome = ["bot", "won", "score"]
    assert rows[outcome].values.tolist() == seats.loc[zip(rows.game, rows.seat, strict=True), outcome].values.tolist()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_replaying_a_game_gives_exactly_its_rows(compiled, encoding, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(writing, "_GROUP_ROWS", 700)
    result = run(capsys, "dataset", compiled.folder, "--out", tmp_path / "rows.parquet", "--encoding", encoding)
    assert result.status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["rows.parquet"]
    assert pq.read_metadata(tmp_path / "rows.parquet").num_row_groups > 1
    assert_rows_are_the_games(tmp_path / "rows.parquet", compiled, encoding)


@pytest.mark.integration
def test_stored_moves_and_tables_of_several_sizes(tmp_path):
    agents = {"mine": users_bot("Plain"), "greedy": "greedy", "random": "random"}
    config = {"games": 6, "replays": 0, "agents": agents, "game": {"cast": "random", "max_rounds": 3}}
    results = run_tournament(config | {"sweep": {"game": {"players": [2, 7]}}}, tmp_path / "games")
    write_dataset(results, tmp_path / "rows.parquet")
    assert_rows_are_the_games(tmp_path / "rows.parquet", results)
    with pytest.raises(UserError, match="encoding: "):
        write_dataset(results, tmp_path / "other.parquet", encoding="compact")


def test_workers_give_the_same_file(compiled, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_GAMES_PER_TASK", 3)
    for workers in (1, 2):
        write_dataset(compiled, tmp_path / f"{workers}.parquet", workers=workers)
    assert open_dataset(tmp_path / "1.parquet").read().equals(open_dataset(tmp_path / "2.parquet").read())


def test_one_bots_choices(compiled, tmp_path):
    write_dataset(compiled, tmp_path / "all.parquet")
    count = write_dataset(compiled, tmp_path / "some.parquet", bots=["Greedy"])
    everything, some = (
        pd.read_parquet(tmp_path / name, columns=["game", "step", "bot"]) for name in ("all.parquet", "some.parquet")
    )
    assert len(some) == count > 0
    assert some.values.tolist() == everything[everything.bot == "greedy"].values.tolist()


@pytest.mark.integration
def test_a_forfeited_seat_has_no_rows(tmp_path):
    results = run_tournament(
        against_greedy(users_bot("Faulty", fault="raises"), games=4, on_fault="forfeit"), tmp_path / "games"
    )
    assert results.summary["forfeits"] == 1
    write_dataset(results, tmp_path / "rows.parquet")
    assert set(pd.read_parquet(tmp_path / "rows.parquet").query("bot == 'mine'").seat) == {0, 2, 3}


@pytest.mark.parametrize(
    "asked", [{"search": True}, pytest.param({"teacher": "mcts,simulations=8"}, marks=pytest.mark.integration)]
)
def test_labels_are_a_search_of_that_seats_view(searched, asked, tmp_path):
    write_dataset(searched, tmp_path / "rows.parquet", **asked)
    assert_rows_are_the_games(tmp_path / "rows.parquet", searched)
    rows, seed = pd.read_parquet(tmp_path / "rows.parquet").query("game == 1"), searched.replay(1, False).seed
    bot, rngs = make_agent("mcts", simulations=8), [seat_rng(seed, seat, "notes") for seat in range(4)]
    for row, (_, view, _) in zip(rows.itertuples(), choices(searched, 1), strict=True):
        if row.bot == "greedy" and "search" in asked:
            assert np.isnan([row.policy, row.values]).all()
            continue
        assert row.policy.sum() == pytest.approx(1)
        for line in (report := bot.search(view, rngs[view.seat])).actions:
            assert row.policy[line.action] == pytest.approx(line.visits / report.simulations)
            value = line.values[view.seat] if line.visits else np.nan
            assert row.values[line.action] == pytest.approx(value, abs=1e-4, nan_ok=True)


@pytest.mark.integration
def test_interrupted_searches_are_not_made_again(searched, tmp_path, monkeypatch):
    ask, asked = searching.Searches._ask, []

    def until_the_third(self, games, index):
        if index >= 2 and "resumed" not in asked:
            raise KeyboardInterrupt
        asked.append(index)
        return ask(self, games, index)

    monkeypatch.setattr(searching.Searches, "_ask", until_the_third)
    with pytest.raises(KeyboardInterrupt):
        write_dataset(searched, tmp_path / "rows.parquet", search=True)
    assert [path.name for path in tmp_path.iterdir()] == ["rows.parquet.unfinished"]
    with open(tmp_path / "rows.parquet.unfinished" / "searches.jsonl", "a") as journal:
        journal.write('{"game": 2, "mo')
    asked.append("resumed")
    write_dataset(searched, tmp_path / "rows.parquet", search=True)
    assert asked == [0, 1, "resumed", 2, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["rows.parquet"]
    assert_rows_are_the_games(tmp_path / "rows.parquet", searched)


@pytest.mark.integration
def test_a_teacher_that_fails_is_named(searched, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Bot:\n    def act(self, view, rng): ...\n    def policy(self, view): 1 / 0"
    )
    with pytest.raises(UserError, match="'teacher' raised ZeroDivisionError"):
        write_dataset(searched, tmp_path / "rows.parquet", teacher=f"{tmp_path / 'mine.py'}:Bot")
    assert not list(tmp_path.glob("*rows*"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--encoding", "spars"], "Did you mean 'sparse'"),
        (["--bot", "gredy"], "no bot is named 'gredy'"),
        (["--search"], "these bots have no search or policy"),
        (["--teacher", "greedy"], "teacher: it has no search or policy"),
        (["--search", "--teacher", "mcts"], "either"),
    ],
)
def test_mistakes_are_refused(compiled, options, cause, tmp_path, capsys):
    result = run(capsys, "dataset", compiled.folder, "--out", tmp_path / "rows.parquet", *options)
    assert result.status == 2
    assert cause in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("harm", "cause"), [("delete", "holds 8 games of 12"), ("cut", "is damaged"), ("edit", "does not go as it was")]
)
def test_results_that_are_not_as_they_were_played_give_no_file(compiled, harm, cause, tmp_path):
    folder = shutil.copytree(compiled.folder, tmp_path / "games")
    shard = max(folder.glob("games.parquet/*"))
    if harm == "edit":
        summary = compiled.summary | {"bots": compiled.summary["bots"] | {"greedy": {"type": "random", "params": {}}}}
        RunFolder(folder).write_json("summary.json", summary)
    else:
        shard.unlink() if harm == "delete" else shard.write_bytes(shard.read_bytes()[:500])
    with pytest.raises(UserError, match=cause):
        write_dataset(folder, tmp_path / "rows.parquet")
    assert [path.name for path in tmp_path.iterdir()] == ["games"]


def test_an_existing_file_is_kept(compiled, tmp_path):
    (tmp_path / "rows.parquet").write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        write_dataset(compiled, tmp_path / "rows.parquet")
    assert (tmp_path / "rows.parquet").read_text() == "mine"


def test_a_stored_dataset_with_a_checksum_opens_and_notices_a_changed_column_name(tmp_path):
    sample = SAMPLES / "dataset_v1_checksum.parquet"
    assert open_dataset(sample).read().num_rows > 0
    (tmp_path / "rows.parquet").write_bytes(sample.read_bytes().replace(b"score", b"scare"))
    with pytest.raises(UserError, match=r"rows\.parquet is damaged"):
        open_dataset(tmp_path / "rows.parquet")


def test_the_first_releases_tournament_gives_the_stored_dataset(tmp_path):
    write_dataset(SAMPLES / "tournament_v1", tmp_path / "rows.parquet", encoding="compact")
    stored = open_dataset(SAMPLES / "dataset_v1.parquet").read()
    assert json.loads(stored.schema.metadata[b"citadels"])["version"] == 1
    assert pq.read_table(tmp_path / "rows.parquet", columns=stored.column_names)[: len(stored)].equals(stored)
