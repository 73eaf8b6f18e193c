from collections import Counter

import numpy as np
import pytest

from citadels_env import GameOptions
from citadels_experiments.config_files import check_config
from citadels_experiments.errors import UserError
from citadels_experiments.tournament import run_tournament
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tournament.plan import make_plan
from citadels_experiments.tournament.schedule import Matchup

AGENTS = {"a": "greedy", "b": "random", "c": "greedy"}


def plan_of(**config):
    return make_plan(check_config({"agents": AGENTS, **config}, TournamentConfig, "config"))


def blocks(matchup):
    return matchup.seatings(np.arange(matchup.deals)).reshape(matchup.deals, matchup.rotations, matchup.players)


def test_a_table_is_rotated_through_the_seats():
    (matchup,) = plan_of(table=["a", "b", "c"], games=4).matchups
    assert matchup.players == 3
    assert blocks(matchup).tolist() == [[[0, 1, 2], [2, 0, 1], [1, 2, 0]]] * 2


def test_a_symmetric_table_is_not_played_twice_on_one_deal():
    (matchup,) = plan_of(table=["a", "b", "a", "b"], games=4).matchups
    assert blocks(matchup).tolist() == [[[0, 1, 0, 1], [1, 0, 1, 0]]] * 2


@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("bots", [2, 3, 4, 9])
def test_a_round_robin_plays_every_line_up_equally_and_no_game_twice(bots, players):
    def round_robin(games):
        return Matchup(0, "", {}, GameOptions(players=players), tuple("abcdefghi"[:bots]), None, 1, games)

    cycle = round_robin(1).cycle
    seatings = blocks(round_robin(30 * cycle * players))
    assert set(Counter(tuple(sorted(block[0])) for block in seatings.tolist()).values()) == {30}
    for seat in range(players):
        assert set(np.bincount(seatings[:, :, seat].ravel())) == {30 * cycle * players // bots}
    assert all(len(set(map(tuple, block))) == players for block in seatings.tolist())


def test_a_round_robin_favours_no_neighbours():
    (matchup,) = plan_of(agents=dict.fromkeys("abcd", "random"), games=12_000).matchups
    seatings = blocks(matchup).reshape(-1, 4)
    left_of_a = np.roll(seatings, -1, axis=1)[seatings == 0]
    assert np.bincount(left_of_a)[1:] / len(left_of_a) == pytest.approx([1 / 3] * 3, abs=0.03)


def test_a_huge_round_robin_draws_its_line_ups():
    (matchup,) = plan_of(agents={str(n): "random" for n in range(40)}, game={"players": 8}, games=8000).matchups
    assert all(len(set(block[0])) == 8 for block in blocks(matchup).tolist())
    assert len(np.unique(blocks(matchup))) == 40


def test_each_challenger_meets_each_field_at_each_point_of_the_sweep():
    plan = plan_of(challenger="a", games=6, sweep={"game": {"players": [2, 3], "cast": ["First Game", "random"]}})
    assert len(plan.matchups) == 8
    last = plan.matchups[-1]
    assert (last.label, last.bots, last.table) == ("a vs c, players=3, cast=random", ("a", "c"), (0, 1, 1))
    assert [matchup.first_game for matchup in plan.matchups] == list(range(0, 48, 6))
    assert len({tuple(matchup.seeds(np.arange(3))) for matchup in plan.matchups}) == 1


def test_a_round_robin_has_the_same_line_ups_under_each_setting():
    agents = dict.fromkeys("abcdef", "random")
    one, other = plan_of(agents=agents, games=100, sweep={"game": {"max_rounds": [3, 4]}}).matchups
    assert blocks(one).tolist() == blocks(other).tolist()


def test_cross_play_gives_each_pair_its_own_deals_under_all_settings():
    plan = plan_of(cross_play=True, sweep={"game": {"max_rounds": [3, 4]}})
    seeds = [int(matchup.seeds(np.arange(1))[0]) for matchup in plan.matchups]
    assert seeds[:6] == seeds[6:]
    assert len(set(seeds)) == 6


STYLES = {
    "agents": {"a": "heuristic", "b": "random", "c": "greedy"},
    "sweep": {"agents": {"a": {"style": ["rusher", "hoarder"]}}},
}
RUSHER, HOARDER = "a (style=rusher)", "a (style=hoarder)"


@pytest.mark.parametrize(
    ("config", "pairs"),
    [
        ({"challenger": "a"}, []),
        ({"challenger": ["a", "b"]}, [((0, "a"), (1, "b"))]),
        (STYLES | {"challenger": "a"}, [((0, RUSHER), (2, HOARDER)), ((1, RUSHER), (3, HOARDER))]),
        (STYLES | {"table": ["b", "a", "c"]}, [((0, RUSHER), (1, HOARDER))]),
        (STYLES | {"challenger": "b", "fields": "a"}, [((0, RUSHER), (1, HOARDER))]),
        (STYLES, [((0, RUSHER), (0, HOARDER))]),
        ({"table": ["a", "a"], "sweep": {"game": {"max_rounds": [3, 4]}}}, []),
    ],
)
def test_what_is_compared_differs_in_one_thing(config, pairs):
    assert plan_of(**config).compared == pairs


def test_many_challengers_are_compared_only_with_the_first():
    names = [f"bot {number}" for number in range(11)]
    plan = plan_of(agents=dict.fromkeys([*names, "field"], "random"), challenger=names)
    assert [(a.bot, b.bot) for a, b in plan.compared] == [("bot 0", name) for name in names[1:]]


def test_challengers_in_a_sequential_test_are_played_side_by_side_against_each_field():
    agents = STYLES["agents"] | {"d": "random"}
    plan = plan_of(**STYLES | {"agents": agents}, challenger=["a", "b"], sequential={"a": "a", "b": "b"})
    assert [[matchup.bots for matchup in stage] for stage in plan.stages] == [
        [(RUSHER, field), (HOARDER, field), ("b", field)] for field in "cd"
    ]


def test_a_swept_null_is_a_parameters_value():
    agents = {"a": {"type": "mcts", "horizon": 1}, "b": "random"}
    plan = plan_of(agents=agents, sweep={"agents": {"a": {"horizon": [2, None]}}})
    assert plan.bots["a (horizon=null)"].params == {"horizon": None}


def test_swept_parameters_make_one_bot_each():
    agents = {"a": {"type": "some:Bot", "depth": 1, "weights": {"x": 1, "y": 2}}, "b": "random"}
    plan = plan_of(agents=agents, table=["a", "b"], sweep={"agents": {"a": {"weights": {"y": [3, 4]}}}})
    assert [matchup.bots for matchup in plan.matchups] == [("a (weights.y=3)", "b"), ("a (weights.y=4)", "b")]
    assert plan.bots["a (weights.y=4)"].params == {"depth": 1, "weights": {"x": 1, "y": 4}}


def test_names_are_read_in_any_case_and_spacing():
    cast = ["assassin", "thief", "magician", "king", "bishop", "merchant", "architect", "warlord", "tax_collector"]
    typed = [name.replace("_", " ").title() for name in cast]
    clean = plan_of(agents={"a": "greedy", "b": "random"}, game={"cast": cast, "rules": "basic_guide"})
    messy = plan_of(
        agents={"a": " GREEDY", "b": {"type": "Random"}}, game={"players": "4", "cast": typed, "rules": "Basic Guide"}
    )
    assert messy.identity() == clean.identity()


@pytest.mark.parametrize("config", [{}, {"challenger": "a", "sweep": {"game": {"players": [2, 3, 8]}}}])
def test_the_resolved_config_is_the_same_tournament(config):
    plan = plan_of(**config)
    assert plan_of(**plan.resolved_config()).identity() == plan.identity()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"gmaes": 1}, "Did you mean 'games'"),
        ({"games": 0}, "games: should be greater than or equal to 1"),
        ({"game": {"player": 3}}, "game: unknown key 'player'. Did you mean 'players'"),
        ({"game": {"players": 9}}, "game.players: .*9"),
        ({"game": {"players": "four"}}, "game.players: .*whole number"),
        ({"game": {"players": 4.5}}, "game.players: .*whole number"),
        ({"game": {"cast": "frist_game"}}, "first_game"),
        ({"game": {"cast": 5}}, "game.cast: expected a list"),
        ({"game": [1]}, "game: should be keys and values"),
        ({"agents": {"a": "gredy", "b": "random"}}, "agents.a.*greedy"),
        ({"agents": {"a": {"typ": "greedy"}, "b": "random"}}, "agents.a: .*'typ'.*'type'"),
        ({"agents": {"a": {"type": "greedy", "depth": 2}, "b": "random"}}, "'a' cannot be made.*depth"),
        ({"agents": {"a": "nowhere.py:Bot", "b": "random"}}, "no file nowhere.py"),
        ({"agents": {"a": "no_such_module:Bot", "b": "random"}}, "'a' cannot be made.*no_such_module"),
        ({"agents": {"a": "collections:Counter", "b": "random"}}, "act"),
        ({"agents": {"a": "greedy"}}, "at least two bots"),
        ({"agents": {" ": "greedy", "b": "random"}}, "name must have"),
        ({"agents": {str(n): "random" for n in range(101)}}, "limit of 100 bots"),
        ({"agents": dict.fromkeys("abcdef", "random"), "games": 4}, "too few to seat all 6"),
        ({"table": ["a", "bb"]}, "table: no bot is named 'bb'. Did you mean 'b'"),
        ({"table": ["a", "b"], "game": {"players": 4}}, "seats 2 bots, but the game has 4"),
        ({"table": ["a", "b"], "challenger": "a"}, "not both"),
        ({"fields": ["a"]}, "need a `challenger`"),
        ({"sweep": {"game": {"players": 4}}}, "game.players should be a list"),
        ({"sweep": {"game": {"players": [4, 4]}}}, "repeats an earlier setting"),
        ({"sweep": {"game": {"players": [4, 11]}}}, r"game.players \(sweeping players=11\)"),
        ({"sweep": {"game": {"max_rounds": list(range(1, 1002))}}}, "limit of 1,000"),
        ({"sweep": {"agents": {"z": {"x": [1]}}}}, "sweep: no bot is named 'z'"),
        ({"sweep": {"agents": {"a": {"x": [1]}, "A": {"y": [1]}}}}, "lists the bot 'a' twice"),
        ({"sweep": {"agents": {"a": {"type": ["random"]}}}}, "type of 'a' cannot be swept"),
        (STYLES | {"table": ["b", "c"]}, "'a' has no seat"),
        (STYLES | {"challenger": ["a", "b"], "sequential": {"a": "b", "b": "a"}}, "name one of its variants"),
        ({"sequential": {"a": "a", "b": "a"}}, "two different bots"),
        ({"sequential": {"a": "a", "b": "b", "alfa": 0.1}}, "Did you mean 'alpha'"),
        ({"on_fault": "forfiet"}, "Did you mean 'forfeit'"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, config, message):
    with pytest.raises(UserError, match=message):
        run_tournament({"agents": AGENTS, **config}, tmp_path / "out")
    assert not (tmp_path / "out").exists()
