"""`advise` and `review`, as functions and as commands."""

import copy
import json
from functools import cache

import numpy as np
import pytest
import yaml

from citadels_agents import make_agent
from citadels_agents.search import ActionReport, SearchReport
from citadels_env import Game, Replay, play_game
from citadels_experiments.analysis import Chance, Move, Review, advise, review
from citadels_experiments.analysis.estimates import Estimates
from citadels_experiments.play.advice.charts import text_chart
from tests.agents.networks.models import model_with_logits
from tests.experiments.command_line import run
from tests.project import SAMPLES

QUICK = "mcts,simulations=100"
SIX = ["tavern", "temple", "watchtower", "market", "church", "prison"]  # 9 points
COMPLETED = {"characters": ["thief"], "hand": 2, "city": [*SIX, "trading_post"]}  # 11, and 4 for being first


def last_turn(me, turn, rival=None):
    """The Warlord's turn, after another player has completed a city with 15 points."""
    players = [{"characters": ["warlord"], **me}, COMPLETED, {"characters": ["king"], "hand": 1, **(rival or {})}]
    turn = {"took_income": True, "ability_used": True, **turn}
    return {"seat": 0, "round": 9, "turn": turn, "players": [*players, {"characters": ["merchant"]}]}


# The Palace gives 9 + 5 + 2 for completing = 16. The Manor, or any card that 3 gold would build, gives 14 at most.
BUILD = last_turn({"gold": 5, "hand": ["manor", "palace"], "city": SIX}, {"gathered": True})
GATHER = last_turn({"gold": 3, "hand": ["palace"], "city": SIX}, {})
# We have 16 and the King has 19. Of what 3 gold can destroy, only the Castle takes him below us.
STRONG, STRONGER = ["palace", "cathedral", "town_hall", "temple"], ["castle", "fortress", "palace", "market", "church"]
DESTROY = last_turn(
    {"gold": 3, "city": STRONG},
    {"gathered": True, "decision": "rank8_district", "pending": {"seat": 2}},
    {"city": [*STRONGER, "tavern"]},
)


class Noisy:
    """Each search gives 0.5 plus noise, and `bonus` more for the first legal action."""

    def __init__(self, bonus=0.0):
        self.bonus = bonus

    def act(self, view, rng):
        return view.legal_actions()[0]

    def search(self, view, rng):
        legal = view.legal_actions()
        values = 0.5 + rng.normal(0, 0.04, len(legal)) + self.bonus * (np.arange(len(legal)) == 0)
        lines = (ActionReport(action, 10, (value,) * view.players) for action, value in zip(legal, values, strict=True))
        return SearchReport(view.seat, tuple(lines), 0)


@cache
def short_replay():
    bots = [make_agent(name) for name in ("random", "heuristic", "heuristic", "heuristic")]
    return Replay.from_game(play_game(bots, 0, {"max_rounds": 3}), ["[red]<b>First", "Second", "Third", "Fourth"])


def saved(tmp_path, position):
    (tmp_path / "position.yaml").write_text(yaml.safe_dump(position))
    return tmp_path / "position.yaml"


@pytest.mark.parametrize("bot", ["champion", "mcts", "ppo"])
@pytest.mark.parametrize(
    ("position", "winning"), [(BUILD, "build palace"), (GATHER, "gather gold"), (DESTROY, "target castle")]
)
def test_advice_finds_the_winning_move(bot, position, winning):
    best, *others = advise(Game.from_position(position).view(0), bot, searches=4).actions
    assert str(best.action) == winning
    assert all(line.win < 0.1 for line in others)
    if bot != "ppo":  # It may still throw the game away at the next choice.
        assert best.win > 0.9
        assert all(line.worse for line in others)


@pytest.mark.parametrize("bot", ["champion", QUICK, "ppo"])
def test_advice_is_the_same_whatever_the_secrets(bot):
    view = Game.from_position(yaml.safe_load((SAMPLES / "position_v2_seat.yaml").read_text())).view(2)
    positions = [view.sample_world(seed).position() for seed in (0, 1)]
    assert positions[0]["players"] != positions[1]["players"]
    first, second = (advise(Game.from_position(position).view(2), bot, searches=4) for position in positions)
    assert first == second
    assert [sum(odds.values()) for odds in first.characters] == pytest.approx([1, 1, 0, 0])
    assert first.characters[0].keys() <= {"magician", "merchant", "architect"}  # neither face up nor passed on


def test_the_error_is_that_of_the_estimate():
    view, bot = Game(0, crown=0).view(0), Noisy()
    bot.character_odds = lambda view, rng: np.zeros((8, 10))
    advice = [advise(view, bot, seed=seed) for seed in range(100)]
    lines = [line for each in advice for line in each.actions]
    assert np.mean([line.error for line in lines]) == pytest.approx(0.04 / 16**0.5, rel=0.1)
    assert np.std([line.win for line in lines]) == pytest.approx(0.04 / 16**0.5, rel=0.1)
    assert sum(any(line.worse for line in each.actions) for each in advice) <= 10


def test_luck_that_two_actions_share_is_no_part_of_the_error_of_their_difference():
    luck = np.array([0.1, 0.3, 0.5, 0.7])
    lead = Estimates(np.column_stack([luck + 0.02, luck]), np.ones((4, 2))).lead(0, 1)
    assert (lead.value, lead.error) == pytest.approx((0.02, 0))


def test_a_search_that_gave_up_early_counts_for_as_little_as_it_saw():
    assert Estimates(np.array([[0.0], [0.6]]), np.array([[1], [5]])).win(0).value == pytest.approx(3 / 6)


def test_noise_is_not_charged_as_a_mistake():
    reviews = [review(short_replay(), 0, Noisy(), seed=seed) for seed in range(10)]
    assert all(any(move.best != move.played for move in each.moves) for each in reviews)
    assert sum(each.total_loss > 0 for each in reviews) <= 1


def test_a_real_loss_is_charged_in_full_and_the_worst_comes_first():
    replay, result = short_replay(), review(short_replay(), 0, Noisy(bonus=0.2))
    game, choices = replay.first_game(), {}
    for step, action in enumerate(replay.actions, 1):
        if game.actor == 0 and len(game.legal_actions()) > 1:
            choices[step] = (action, str(game.legal_actions()[0]))
        game.step(action)
    assert {move.step: move.played for move in result.moves} == {step: pair[0] for step, pair in choices.items()}
    losses = [move.loss for move in result.moves]
    assert losses == sorted(losses, reverse=True)
    for move in (move for move in result.moves if move.decision != "turn"):
        assert move.best == choices[move.step][1]
        assert move.loss == pytest.approx(0.2 * (move.played != move.best), abs=0.05)
    assert losses[0] > 0.15
    assert [chance.step for chance in result.chances] == [*choices, len(replay.actions)]
    assert result.chances[-1].win == (game.winner == 0)


class Impatient(Noisy):
    """Wants the Merchant's coin at once, and gold rather than cards."""

    def search(self, view, rng):
        values = {"use merchant": 0.6, "gather gold": 0.5, "gather cards": 0.3}
        lines = [ActionReport(a, 1, (values.get(str(a), 0.5),) * view.players) for a in view.legal_actions()]
        return SearchReport(view.seat, tuple(lines), 0)


@pytest.mark.parametrize(
    ("played", "best", "loss"), [("gather gold", "use merchant", 0), ("gather cards", "gather gold", 0.2)]
)
def test_leaving_the_best_action_for_later_in_the_turn_costs_nothing(played, best, loss):
    game = Game.from_position({"players": [{"characters": ["merchant"]}, {}, {}, {}]})
    game.step(played)
    (move,) = review(Replay.from_game(game), 0, Impatient()).moves
    assert (move.best, move.loss) == (best, pytest.approx(loss))


def test_a_review_knows_nothing_of_what_came_later():
    game = short_replay().first_game()
    for action in short_replay().actions[:30]:
        game.step(action)
    early, whole = (review(replay, 0, QUICK, searches=4) for replay in (Replay.from_game(game), short_replay()))
    assert early.chances == whole.chances[: len(early.chances)] != ()


def test_progress_is_told_and_can_stop_the_work():
    told = []

    def progress(done, total):
        told.append((done, total))
        if done == 2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        advise(Game(0, crown=0).view(0), Noisy(), searches=8, progress=progress)
    assert told == [(1, 8), (2, 8)]


@pytest.mark.parametrize(
    ("bot", "message"),
    [("heuristic", "gives no chances of winning"), ("mcts,simulations=1", "untried"), (Noisy(5), "from 0 to 1")],
)
def test_a_bot_without_usable_values_is_refused(bot, message):
    with pytest.raises(ValueError, match=message):
        advise(Game(0, crown=0).view(0), bot)


def test_the_chart_shows_each_chance_with_its_round_and_mistakes():
    chances = (Chance(1, 1, 0.5), Chance(5, 1, 0.1), Chance(9, 2, 1.0))
    result = Review(0, (Move(5, 1, "turn", "end turn", "build manor", 0.4, 0.0, 0.1, True),), chances)
    lines = text_chart(result, 80, ascii_only=True)
    assert [lines[0], lines[5], *lines[9:]] == [
        "100% |      ###",
        " 50% |###   ###",
        "     |#########",
        "  0% +---!-----",
        "round 1     2",
    ]
    assert max(map(len, text_chart(Review(0, (), chances * 100), 40, ascii_only=False)[:-1])) == 40


def test_the_advise_command_prints_json_or_a_table(capsys, tmp_path):
    file = saved(tmp_path, BUILD)
    result = run(capsys, "advise", file, "--seat", 0, "--bot", QUICK, "--json")
    actions = json.loads(result.out)["actions"]
    assert [(line["action"], line["win"]) for line in actions[:1]] == [("build palace", 1.0)]
    assert {line["action"] for line in actions} == {"build palace", "build manor", "end turn"}
    assert "16/16" in result.err
    assert "Note" not in result.err
    words = " ".join(run(capsys, "advise", file, "--bot", QUICK).out.split())
    assert "build Palace 100.0% ± 0.0 best" in words
    assert "Player 1 Thief 100%" in words


def test_the_advise_command_asks_for_what_the_choices_hang_on(capsys, tmp_path):
    position = copy.deepcopy(BUILD)
    position["players"][0]["hand"] = 2
    result = run(capsys, "advise", saved(tmp_path, position), "--bot", QUICK)
    assert (result.status, result.out) == (2, "")
    assert "Fill in: players[0].hand" in result.err


class Counts(Noisy):
    """Its chance is a tenth for each coin that its first card costs, and it dwells on dear cards."""

    def search(self, view, rng):
        cost = view.options.numbers.cost[view.hand[0]]
        lines = [ActionReport(action, 1 + 100 * cost, (cost / 10,) * 4) for action in view.legal_actions()]
        return SearchReport(view.seat, tuple(lines), 0)


def test_several_guesses_at_a_position_are_averaged_with_an_error_that_covers_them():
    positions = [last_turn({"hand": [card]}, {}) for card in ("tavern", "manor", "palace", "docks")]  # 1, 3, 5 and 3
    best = advise([Game.from_position(position).view(0) for position in positions], Counts(), searches=4).actions[0]
    assert (best.win, best.error) == pytest.approx((0.3, np.std([0.1, 0.3, 0.5, 0.3], ddof=1) / 2))


def test_the_advise_command_averages_over_what_was_left_out_and_says_so(capsys, tmp_path):
    file = saved(tmp_path, last_turn({"gold": 3, "hand": 1, "city": SIX}, {}))
    advice = json.loads(run(capsys, "advise", file, "--bot", QUICK, "--searches", 40, "--json").out)
    gold = next(line for line in advice["actions"] if line["action"] == "gather gold")
    assert advice["averaged_over"] == ["players[0].hand"]
    assert 0.1 < gold["win"] < 0.9 and gold["error"] > 0.04  # Each hand wins or loses for sure.


def test_choices_that_cannot_be_told_apart_are_level():
    view = Game(0, crown=0).view(0)
    assert len(advise(view, Noisy()).level) == 5
    assert advise(view, Noisy(bonus=0.2)).as_dict()["level"] == [str(view.legal_actions()[0])]


def test_the_headline_is_the_share_of_each_stake_that_was_given_away():
    def share(*choices):
        return Review(0, tuple(Move(1, 1, "", "", "", 0, 0, 0, False, *choice) for choice in choices), ()).loss_share

    assert share((0.3, 0.3), (0, 0.2)) == share((0.03, 0.03), (0, 0.02), (0, 0)) == pytest.approx(0.5)
    assert share() == 0


def test_advice_sees_a_win_that_takes_several_moves_which_the_network_shuns(tmp_path):
    """We have 9 points and 1 gold. Gathering and income give the 5 for the Palace, which makes 16 against 15."""
    model_with_logits({"end turn": 50}).save(tmp_path / "model.safetensors")
    position = last_turn({"gold": 1, "hand": ["palace"], "city": SIX}, {"took_income": False})
    game, champion = Game.from_position(position), make_agent("champion", checkpoint=tmp_path, simulations=64)
    for level in ({"gather gold", "take income"}, {"take income"}, {"build palace"}):
        advice = advise(game.view(0), champion, searches=4)
        assert {str(line.action): line.win for line in advice.level} == dict.fromkeys(level, 1.0)
        game.step(min(level))


@pytest.mark.parametrize("bot", ["champion", "ppo"])
def test_under_house_rules_games_are_played_to_their_end(bot):
    """We trail on points, and are two cheap districts from completing first. The network cannot see the bonus."""
    rival = {"gold": 2, "hand": 2, "city": ["palace", "cathedral", "castle", "town_hall"]}
    me = {
        "gold": 4,
        "hand": ["docks", "manor"],
        "city": SIX[:5],
        "offered": ["assassin", "thief", "magician", "king", "bishop"],
    }
    position = {"seat": 0, "round": 8, "face_up": ["architect", "merchant"], "players": [me, rival, {}, {}]}
    small, large = (
        advise(Game.from_position(position, house_rules={"first_bonus": bonus}).view(0), bot, searches=4).actions[0].win
        for bonus in (0, 60)
    )
    assert large - small > 0.4


def test_the_review_command_prints_json_or_a_chart_and_advise_opens_any_of_its_steps(capsys, tmp_path):
    short_replay().save(file := tmp_path / "game.json")
    moves = json.loads(run(capsys, "review", file, "--seat", 0, "--bot", QUICK, "--json").out)["moves"]
    worst = moves[0]
    assert worst["loss"] > 0
    assert short_replay().frames[worst["step"]].action == worst["played"] != worst["best"]
    advice = json.loads(run(capsys, "advise", file, "--step", worst["step"], "--bot", QUICK, "--json").out)
    assert {worst["played"], worst["best"]} <= {line["action"] for line in advice["actions"]}
    page = tmp_path / "chart.html"
    result = run(capsys, "review", file, "--seat", "[red]<b>first", "--bot", QUICK, "--html", page)
    assert f"[red]<b>First: choices {len(moves)}, clear mistakes" in result.out
    assert "round 1" in result.out
    assert "First" in (html := page.read_text("utf-8"))
    assert "<b>First" not in html
    assert "already exists" in run(capsys, "review", file, "--seat", 0, "--html", page).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["advise", "position_v2_seat.yaml", "--seat", 1], "seat 1 has no decision to make: seat 2 is to decide"),
        (["advise", "position_v2_seat.yaml", "--seat", 4], "no player is '4'"),
        (["advise", "position_v2_seat.yaml", "--searches", 1], "searches must be a whole number from 4"),
        (["advise", "position_v2_seat.yaml", "--bot", "greedy"], "gives no chances of winning"),
        (["advise", "position_v2_seat.yaml", "--bot", "champoin"], "Did you mean 'champion'"),
        (["advise", "replay_v2.json", "--step", 99], "--step must be a whole number from 1 to 11"),
        (["advise", "missing.yaml"], "cannot read it"),
        (["advise", "weights_v1.json"], "unknown key"),
        (["review", "position_v2.json", "--seat", 0], "not a Citadels replay"),
    ],
)
def test_a_mistake_is_named(capsys, arguments, message):
    result = run(capsys, arguments[0], SAMPLES / arguments[1], *arguments[2:])
    assert (result.status, result.out) == (2, "")
    assert message in result.err
