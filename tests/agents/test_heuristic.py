from collections import Counter

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.heuristic import STYLES, WEIGHTS
from citadels_env import ACTIONS, SCORE_PARTS, Game, play_game, play_games
from tests.env.table import SIX, A, B, C, Table, seat
from tests.project import DOCS


def turn(table, **parameters):
    """Let the bot play for seat A until the turn passes on, and return its actions."""
    bot, rng, actions = make_agent("heuristic", **parameters), np.random.default_rng(0), []
    while table.game.called and table.actor == A:
        actions.append(str(bot.act(table.view(A), rng)))
        table.play(actions[-1])
    return actions


def test_weights_override_the_style_and_the_style_the_defaults():
    bot = make_agent("heuristic", style="Big Builder", weights={"Patience": 7})
    defaults = {name: weight.default for name, weight in WEIGHTS.items()}
    assert bot.weights == defaults | STYLES["big_builder"] | {"patience": 7}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"style": "rushr"}, "Did you mean 'rusher'"),
        ({"weights": {"crwon": 1}}, "Did you mean 'crown'"),
        ({"weights": {"crown": "high"}}, "'crown' must be a number"),
        ({"weights": {"crown": float("nan")}}, "'crown' must be a number"),
        ({"weights": {"taper": 0}}, "'taper' must be a number from 0.01"),
        ({"weights": [1, 2]}, "expected a mapping"),
    ],
)
def test_a_mistake_is_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        make_agent("heuristic", **parameters)


def test_the_manual_lists_every_style_and_weight():
    manual = (DOCS / "bots.md").read_text("utf-8")
    rows = [f"| `{n}` | {w.default:g} | {w.meaning} |" for n, w in WEIGHTS.items() if not n.startswith("pick_")]
    assert [text for text in [*rows, *(f"`{style}`" for style in STYLES)] if text not in manual] == []


def test_any_allowed_weights_play_legally():
    rng = np.random.default_rng(0)
    for number in range(60):
        weights = {name: weight.nearest(float(rng.choice([-1e9, 0, 1, 1e9]))) for name, weight in WEIGHTS.items()}
        options = {"players": 2 + number % 7, "cast": "random", "uniques": "random", "max_rounds": 15}
        outcomes = play_games([make_agent("heuristic", weights=weights)] * options["players"], range(3), options)
        assert (outcomes["winner"] < options["players"]).all()


def test_the_default_is_frozen():
    """Published figures are measured against this play. Give a changed bot a new name, rather than new numbers here."""
    totals = []
    for players in (2, 4, 8):
        options = {"players": players, "cast": "random", "uniques": "random"}
        outcomes = play_games([make_agent("heuristic")] * players, range(200), options)
        totals.append((outcomes["steps"].sum(), outcomes["score"].sum()))
    assert totals == [(28441, 11143), (38721, 16204), (73118, 29815)]


def test_it_mixes_its_picks_unless_told_not_to():
    def picks(**weights):
        bot, views = make_agent("heuristic", weights=weights), [Game(seed, crown=0).view(0) for seed in range(30)]
        return sum(len({bot.act(view, np.random.default_rng(seed)) for seed in range(20)}) for view in views)

    assert picks(mixing=0) == 30
    assert picks() > 40


HABITS = {
    "rusher": lambda games: games["builds"][:, 0].sum() / games["points"][:, 0, SCORE_PARTS.index("districts")].sum(),
    "big_builder": lambda games: 1 / HABITS["rusher"](games),
    "hoarder": lambda games: games["rounds"].sum() / games["builds"][:, 0].sum(),
    "five_types": lambda games: games["points"][:, 0, SCORE_PARTS.index("five_types")].sum(),
    "crown_seeker": lambda games: games["picks"][:, 0, 3].sum(),
    "aggressor": lambda games: games["picks"][:, 0, [0, 1, 7]].sum(),
}


@pytest.mark.parametrize("style", [style for style in STYLES if style != "balanced"])
def test_a_style_shows_in_play(style):
    field = [make_agent("heuristic")] * 3
    own, usual = (play_games([make_agent("heuristic", style=s), *field], range(300), {}) for s in (style, "balanced"))
    assert HABITS[style](own) > 1.1 * HABITS[style](usual)


def test_it_makes_every_kind_of_optional_move():
    played, options = Counter(), {"players": 5, "cast": "random", "uniques": "random", "rank9": True}
    for seed in range(300):
        played.update(map(str, play_game([make_agent("heuristic")] * 5, seed, options).history))
    rare = ("use", "pay", "take", "borrow", "bribe", "refuse", "reveal", "confiscate", "pick")
    assert [name for name in map(str, ACTIONS) if name.startswith(rare) and not played[name]] == []


def test_the_magician_swaps_an_empty_hand_for_the_largest():
    table = Table(seat("magician"), seat(hand="manor"), seat(hand="castle palace harbor docks"))
    turn(table)
    assert (table.hand(B), table.hand(C)) == (["manor"], [])


def test_the_magician_redraws_what_he_cannot_build():
    table = Table(seat("magician", gold=4, hand="manor palace", city="manor"), deck="church")
    turn(table)
    assert sorted(table.hand(A) + table.city(A)) == ["church", "manor", "palace"]


def test_the_wizard_builds_the_best_card_that_he_sees():
    table = Table(seat("wizard", gold=9), seat(hand="temple dragon_gate"), deck="manor manor")
    turn(table)
    assert "dragon_gate" in table.city(A)


def test_the_seer_gives_back_what_he_cannot_build():
    table = Table(seat("seer", hand="manor palace", city="manor"), seat(hand="cathedral"))
    turn(table)
    assert table.hand(B) == ["manor"]


def test_the_spy_looks_where_there_are_cards_and_gold():
    table = Table(seat("spy", hand="palace"), seat(hand="manor"), seat(gold=5, hand="tavern market docks temple"))
    assert turn(table)[:2] == ["use spy", "seat +2"]


def test_the_emperor_crowns_a_neighbour_who_can_pay_and_lets_him_pick_second():
    table = Table(seat("emperor", hand="palace"), seat(gold=2), seat(gold=2), seat(gold=2), crown=A)
    turn(table)
    assert table.crown == 3


@pytest.mark.parametrize(("gold", "hand", "taken"), [(0, "palace fortress", "take gold"), (12, "", "take cards")])
def test_the_navigator_takes_what_he_lacks(gold, hand, taken):
    actions = turn(Table(seat("navigator", gold=gold, hand=hand)))
    assert actions[actions.index("use navigator") + 1] == taken


def test_the_cardinal_borrows_with_useless_cards_to_finish():
    table = Table(seat("cardinal", hand="fortress manor castle", city=SIX), seat(gold=6), deck="palace palace")
    turn(table)
    assert table.completed(A) == "first"


def test_the_diplomat_swaps_up():
    table = Table(seat("diplomat", gold=5, city="temple"), seat(city="dragon_gate"), deck="temple temple")
    turn(table)
    assert table.city(B) == ["temple"]


def test_the_artist_turns_his_last_coins_into_points():
    table = Table(seat("artist", city="manor castle"), seat(city=f"{SIX} market", completed="first"), players=5)
    turn(table)
    assert table.beautified(A) == ["castle", "manor"]


def test_the_laboratory_turns_a_duplicate_into_the_gold_for_a_build():
    table = Table(seat("bishop", hand="manor harbor", city="manor laboratory"))
    turn(table)
    assert "harbor" in table.city(A)


def test_the_museum_takes_a_duplicate():
    table = Table(seat("bishop", hand="manor palace", city="manor museum"))
    turn(table)
    assert table.museum(A) == ["manor"]


def test_the_smithy_turns_idle_gold_into_cards():
    assert "use smithy" in turn(Table(seat("bishop", gold=9, city="smithy manor"), deck="manor manor"))
