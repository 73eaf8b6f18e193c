"""`house_rules` as an option: what is refused, and that each way into the engine carries it."""

import pickle
import re

import numpy as np
import pytest

from citadels_env import BatchEnv, Game, GameOptions, Replay, citadels_v0, observation_layout
from citadels_env.catalogue.cards import CARDS, cards_for
from citadels_env.house_rules import DISTRICT_LIMITS, RULES
from citadels_env.options import UNIQUE_NAMES
from tests.env.random_play import play_on
from tests.project import DOCS

HOUSE = {"starting_gold": 9, "city_size": 4, "districts": {"castle": {"cost": 1, "points": 8, "copies": 7}}}
BASICS = [name for name in GameOptions().numbers.cost if name not in UNIQUE_NAMES]


def every(names, **facts):
    return {"districts": dict.fromkeys(names, facts)}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"city_sise": 8}, "unknown house rule 'city_sise'. Did you mean 'city_size'?"),
        ({"districts": {"castel": {"cost": 1}}}, "unknown district 'castel'. Did you mean 'castle'?"),
        ({"districts": {"king": {"cost": 1}}}, "unknown district 'king'"),
        ({"districts": {"castle": {"price": 1}}}, "house_rules.districts.castle: unknown key"),
        ({"districts": {"castle": 5}}, "house_rules.districts.castle: expected a mapping"),
        ({"districts": {"castle": {}, "Castle": {}}}, "'castle' is given twice"),
        ({"districts": ["castle"]}, "house_rules.districts: expected a mapping"),
        ("city_size=8", "house_rules: expected a mapping"),
        ({"city_size": 7.5}, "house_rules.city_size must be a whole number from 1 to 20, not 7.5"),
        ({"city_size": True}, "house_rules.city_size must be a whole number"),
        (every(["keep"], copies=2), "house_rules.districts.keep.copies (the game has room for one copy of a unique)"),
        (every(["secret_vault"], cost=2), "the Secret Vault is never built"),
        (every(BASICS, copies=7), "a deck of 133 cards, and a game holds 127"),
        ({"starting_cards": 18}, "4 hands of 18 starting_cards cannot be dealt from a deck of 68"),
        ({"city_size": 18}, "city_size of 18, 4 players could run out of districts"),
        (every(BASICS, copies=0) | {"starting_cards": 1}, "They need 25 cards that can be built"),
    ],
)
def test_a_bad_set_gets_a_message_that_names_the_cause(rules, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Game(house_rules=rules)


def test_random_uniques_need_fourteen_to_draw_from():
    with pytest.raises(ValueError, match="only 13 have any copies"):
        Game(uniques="random", house_rules=every(UNIQUE_NAMES[13:], copies=0))


def test_each_range_is_in_the_manual_and_holds_at_both_ends():
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|[^|]+\| (\d+) to (\d+)", (DOCS / "rules.md").read_text("utf-8"), re.M)
    assert [key for key, _, _ in rows] == [*RULES, *DISTRICT_LIMITS]
    for key, least, most in rows:

        def options(value, key=key):
            rules = {key: value} if key in RULES else every(["castle"], **{key: value})
            return GameOptions(players=2, house_rules=rules)

        for value in (int(least), int(most)):
            assert play_on(Game(0, **options(value).as_dict())).is_over
        for value in (int(least) - 1, int(most) + 1):
            with pytest.raises(ValueError, match=f"{key} must be a whole number from {least} to {most}"):
                options(value)


def test_options_store_one_spelling_and_stay_hashable():
    typed = {"districts": {"Thieves' Den": {"Cost": 4.0, "points": None}, "keep": {}}, "City size": 8}
    standard = {"city_size": 8, "districts": {"thieves_den": {"cost": 4}}}
    options = GameOptions(house_rules=typed)
    typed["City size"] = 5
    assert options.house_rules == options.as_dict()["house_rules"] == standard
    assert len({options, GameOptions(house_rules=standard), pickle.loads(pickle.dumps(options))}) == 1
    assert GameOptions(**options.as_dict()) == options != GameOptions()
    with pytest.raises(TypeError):
        options.house_rules["districts"]["keep"] = {}


@pytest.mark.parametrize("nothing", [None, {}, {"districts": {}}, {"city_size": None}])
def test_no_house_rules_leave_no_trace_in_what_is_stored(nothing):
    game = Game(0, house_rules=nothing)
    assert game.options == GameOptions()
    assert "house_rules" not in repr([game.options.as_dict(), game.position(), Replay.from_game(game).as_dict()])


def test_the_changes_are_put_in_words_and_on_the_cards():
    options = GameOptions(players=3, house_rules=HOUSE | {"gather_gold": 2, "warlord_discount": 0})
    assert options.numbers.changes() == [
        "starting gold: 9",
        "districts in a complete city: 4",
        "the Warlord's discount: 0",
        "Castle: cost 1, points 8, copies 7",
    ]
    assert GameOptions(players=3, house_rules={"city_size": 8}).numbers.changes() == []
    cards = cards_for(options)
    assert (cards["castle"].label(True), cards["manor"]) == ("noble 2, scores 9", CARDS["manor"])
    assert "for its full cost" in cards["warlord"].text


def test_a_view_shows_them_and_its_worlds_play_by_them():
    view = Game(0, house_rules=HOUSE).view(1)
    assert "Castle: cost 1, points 8, copies 7" in str(view)
    world = play_on(view.sample_world(3))
    assert world.options == view.options
    assert 4 <= max(map(len, world.cities)) < 7


def test_positions_and_replays_carry_them(tmp_path):
    game = play_on(Game(2, house_rules=HOUSE))
    Replay.from_game(game).save(tmp_path / "game.json")
    assert Replay.load(tmp_path / "game.json").rerun().scores == game.scores
    position = Game(2, house_rules=HOUSE).position()
    loaded = Game.from_position(position)
    assert (loaded.options.house_rules, loaded.position()) == (HOUSE, position)
    assert Replay.from_game(play_on(loaded)).rerun().scores == loaded.scores


def test_pettingzoo_plays_by_them():
    env = citadels_v0.env(house_rules=HOUSE)
    env.reset(seed=0)
    assert env.unwrapped.game.stashes == [9] * 4


@pytest.mark.parametrize("encoding", ["universal", "compact", "sparse"])
def test_one_batch_mixes_them_and_each_row_plays_as_a_game_alone(encoding):
    tables = [{}, {"house_rules": HOUSE}, {"house_rules": {"gather_gold": 7, "city_size": 3}}]
    batch = BatchEnv(3, encoding=encoding, tables=tables)
    out = batch.reset()
    games = [Game(int(seed), **table) for seed, table in zip(batch.seeds, tables, strict=True)]
    while not any(game.is_over for game in games):
        for row, game in enumerate(games):
            assert np.array_equal(out.observation[row], game.view(game.actor).observation(encoding))
        actions = batch.random_actions().copy()
        out = batch.step(actions)
        for game, action in zip(games, actions, strict=True):
            game.step(action)
    assert out.terminated.tolist() == [game.is_over for game in games]
    assert batch.game(1).options.house_rules == HOUSE


def test_the_dense_encodings_show_a_changed_cost_only_in_the_citys_total():
    def observation(**options):
        position = {"players": [{"city": ["castle"], "hand": ["castle"]}, {}, {}, {}], "rest": "none"}
        return Game.from_position(position, **options).view(0).observation()

    printed, changed = observation(), observation(house_rules={"city_size": 5, **every(["castle"], cost=9)})
    (index,) = np.flatnonzero(printed != changed)
    assert index == observation_layout().slices["seats"].start + 4
    assert (printed[index], changed[index]) == pytest.approx((4 / 50, 9 / 50))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"house_rules": {"districts": {"museum": {"cost": 1}}}}, "the Museum is not among this game's uniques"),
        ({"house_rules": {"districts": {"museum": {"copies": 1}}}}, "the Museum is not among this game's uniques"),
        ({"variant": "tiny", "house_rules": {"deck": {"museum": 1}}}, "the Museum is not among this game's uniques"),
        ({"variant": "tiny", "house_rules": {"districts": {"castle": {"cost": 1}}}}, "the deck has no Castle"),
        ({"cast": "tenacious_delegates", "house_rules": {"warlord_discount": 2}}, "the cast has no Warlord"),
        ({"rules": {"cardinal_income_gold": True}}, "the cast has no Cardinal"),
    ],
)
def test_a_rule_that_would_do_nothing_is_refused_but_opens_where_it_was_stored(options, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        Game(0, **options)
    game = play_on(Game(0, **GameOptions.stored(options).as_dict()), steps=5)
    Replay.from_game(game).save(tmp_path / "game.json")
    assert Replay.load(tmp_path / "game.json").rerun().position() == game.position()
    assert Game.from_position(game.position()).position() == game.position()


def test_a_rule_for_a_card_that_may_be_drawn_or_is_to_stay_out_is_accepted():
    assert GameOptions(uniques="random", house_rules={"districts": {"museum": {"cost": 1}}}).numbers.cost["museum"] == 1
    assert GameOptions(house_rules={"districts": {"museum": {"copies": 0}}}).numbers.deck_size == 68
    assert GameOptions(cast="random", house_rules={"warlord_discount": 2}).numbers.warlord_discount == 2
