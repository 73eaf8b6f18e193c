import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from citadels_env import BatchEnv, District, Game, GameOptions, Replay, citadels_v0
from citadels_env.common.names import CHARACTER_NAMES
from citadels_env.explicit import ExplicitGame
from citadels_env.game_tree import GameTree
from citadels_env.options import rank_of
from tests.env import secrets, stress
from tests.env.random_play import play_on

VARIANTS = ["tiny", "mini"]
THREE_CHARACTERS = {"cast_size": 3, "characters_each": 1}


def every_moment(variant, games=6):
    for seed in range(games):
        game = Game(seed, variant=variant)
        while not game.is_over:
            yield game.clone()
            play_on(game, seed + len(game.history), steps=1)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_is_a_set_of_ordinary_options(variant):
    plain = GameOptions(variant=variant.upper()).as_dict()
    assert plain.pop("variant") == variant
    assert GameOptions(**plain) == GameOptions(variant=variant)
    assert play_on(Game(3, **plain)).events() == play_on(Game(3, variant=variant)).events()


def test_other_options_are_laid_over_a_variant():
    options = GameOptions(variant="tiny", max_rounds=3, crown=None, house_rules={"deck": {"castle": 1}})
    assert (options.max_rounds, options.crown, options.is_variant) == (3, 0, False)
    assert options.house_rules["deck"] == {"manor": 2, "castle": 1, "tavern": 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variant": "small"}, "tiny, mini"),
        ({"variant": "tiny", "players": 4}, "is for 2 players, not 4"),
        ({"variant": "tiny", "rank9": True}, "contradicts a cast of 4"),
        ({"variant": "tiny", "cast": ["assassin", "thief", "king"]}, "lists 4 characters"),
        ({"players": 2, "house_rules": {"cast_size": 4}}, "characters_each: 1"),
        ({"players": 4, "house_rules": {"cast_size": 4}}, "more than 4 characters"),
        ({"players": 4, "house_rules": {"characters_each": 2}}, "too small for 4 players"),
        ({"players": 2, "cast": ["magistrate", "king", "bishop"], "house_rules": THREE_CHARACTERS}, "at least 4"),
        ({"players": 2, "cast": ["witch", "blackmailer", "king"], "house_rules": THREE_CHARACTERS}, "3 characters"),
        ({"house_rules": {"deck": {}}}, "cannot be dealt"),
    ],
)
def test_an_unplayable_small_table_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        GameOptions(**options)


@pytest.mark.parametrize(
    ("players", "size", "face_up", "packs"),
    [(2, 3, 0, [2, 2]), (2, 4, 0, [3, 2]), (2, 8, 4, [3, 2]), (3, 4, 0, [3, 2, 2]), (3, 8, 3, [4, 3, 2])],
)
def test_with_one_character_each_the_last_player_chooses_between_two(players, size, face_up, packs):
    game, seen = Game(0, players=players, house_rules={"cast_size": size, "characters_each": 1}), []
    while game.decision == "pick":
        seen.append(len(game.legal_actions()))
        play_on(game, steps=1)
    assert (len(game.cast), len(game.face_up), seen) == (size, face_up, packs)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_last_round_is_an_ordinary_end(variant):
    games = [play_on(Game(seed, variant=variant), seed) for seed in range(20)]
    assert not all(any(game.completed) for game in games)
    assert not any(game.truncated or game.outcome()["truncated"] for game in games)


@pytest.mark.parametrize("variant", VARIANTS)
def test_views_worlds_and_positions_hold_in_a_cast_that_skips_ranks(variant):
    for number, game in enumerate(every_moment(variant)):
        seat, view = number % 2, game.view(number % 2)
        secrets.assert_secrets_do_not_matter(game, seat, number)
        secrets.assert_indistinguishable(game, view.sample_world(number), seat)
        assert Game.from_position(game.position()).position() == game.position()
        assert Game.from_position(view.position()).view(seat).position() == view.position()
        assert "6 merchant" in str(view)


@pytest.mark.parametrize("encoding", ["universal", "compact", "sparse"])
def test_the_environments_take_a_variant(encoding, tmp_path):
    env, batch = citadels_v0.env(variant="tiny", encoding=encoding), BatchEnv(1, variant="tiny", encoding=encoding)
    first = batch.reset().observation[0]
    env.reset(seed=int(batch.seeds[0]))
    assert np.array_equal(env.last()[0]["observation"], first)
    Replay.from_game(play_on(env.game)).save(tmp_path / "game.json")
    assert Replay.load(tmp_path / "game.json").rerun().scores == env.game.scores


def test_the_deal_of_tiny_has_the_odds_of_its_deck():
    """Two Manors and two Taverns: the second hand matches the first one time in three. Four cards can lie face down."""
    root, odds = ExplicitGame(GameOptions(variant="tiny")), Counter()
    for index, outcome in enumerate(root.outcomes):
        dealt = root.clone()
        dealt.step(index)
        odds[dealt.game.view(0).hand[0], dealt.game.view(1).hand[0]] += outcome.probability
    assert len(root.outcomes) == 4 * 4
    assert odds == pytest.approx(
        {(a, b): 1 / 6 if a == b else 1 / 3 for a in ("manor", "tavern") for b in ("manor", "tavern")}
    )


def test_listed_chance_is_that_of_seeded_games():
    """Draws of several cards, across the deal's cards and discarded ones, and a draft with a face-up discard."""
    rules = {"cast_size": 5, "deck": {"manor": 3, "tavern": 2, "market": 1}, "gather_cards": 3, "starting_gold": 0}
    options = GameOptions(variant="tiny", cast=["thief", "king", "bishop", "merchant", "warlord"], house_rules=rules)

    def choice(game):
        legal = game.legal_actions()
        return next((action for action in legal if str(action) == "gather cards"), legal[-1])

    def ending(game):
        return tuple(game.view(0).hand), tuple(game.view(1).hand), game.face_up[0] == "thief", game.revealed[0][0]

    exact, stack, games = Counter(), [(ExplicitGame(options), 1.0)], 3000
    while stack:
        state, chance = stack.pop()
        if not state.outcomes and state.game.is_over:
            exact[ending(state.game)] += chance
            continue
        moves = [(i, outcome.probability) for i, outcome in enumerate(state.outcomes)] or [(choice(state.game), 1)]
        for move, probability in moves:
            stack.append((state.clone(), chance * probability))
            stack[-1][0].step(move)
    sampled = Counter()
    for seed in range(games):
        game = Game(seed, **options.as_dict())
        while not game.is_over:
            game.step(choice(game))
        sampled[ending(game)] += 1
    assert exact.total() == pytest.approx(1)
    assert sampled.keys() <= exact.keys()
    chi_squared = sum((sampled[key] - games * p) ** 2 / (games * p) for key, p in exact.items())
    assert chi_squared < len(exact) + 5 * (2 * len(exact)) ** 0.5


def test_an_information_set_is_a_seats_log_and_its_own_choices():
    tree, rng, pasts = GameTree(GameOptions(variant="tiny")), random.Random(0), defaultdict(set)
    for seed in range(300):
        game, chosen = Game(seed, variant="tiny"), [(), ()]
        while not game.is_over:
            view, action = game.view(game.actor), rng.choice(game.legal_actions())
            if len(view.legal_actions()) > 1:
                pasts[view.information_set()].add((view.seat, view.log, chosen[view.seat], str(view)))
            chosen[view.seat] += (action,)
            game.step(action)
    assert all(len(past) == 1 for past in pasts.values())
    assert len(set.union(*pasts.values())) == len(pasts)
    places = {key: index for index, key in enumerate(tree.keys.tolist())}
    assert all(str(tree.view(places[key])) == min(past)[-1] for key, past in pasts.items())


def test_choices_whose_order_leaves_no_trace_are_refused():
    rules = {"starting_cards": 0, "starting_gold": 0}
    with pytest.raises(ValueError, match="leaves no trace"):
        GameTree(GameOptions(variant="tiny", cast=["magistrate", "king", "bishop", "merchant"], house_rules=rules))


@pytest.mark.integration
def test_mini_has_two_rounds_and_many_information_sets():
    tree = GameTree(GameOptions(variant="mini"))
    assert len(tree) >= 50_000
    assert tree.view(len(tree) - 1).round == 2


def test_random_games_with_any_smaller_cast_keep_every_invariant():
    rng, played = random.Random(0), 0
    for seed in range(400):
        size = rng.randint(3, 8)
        cast = [
            rng.choice([name for name in CHARACTER_NAMES if rank_of(name) == rank])
            for rank in rng.sample(range(1, 9), size)
        ]
        options = {"players": rng.randint(2, min(size - 1, 7)), "cast": cast, "uniques": "random", "max_rounds": 4}
        try:
            game = Game(seed, **options, house_rules={"cast_size": size, "characters_each": 1})
        except ValueError:
            continue
        played += 1
        while not game.is_over:
            world = game.view(rng.randrange(game.players)).sample_world(seed) if rng.random() < 0.1 else game
            assert stress.find_fault(world.record, np.zeros(len(District), np.int64)) == stress.Fault.NONE
            game.step(rng.choice(game.legal_actions()))
    assert played > 250
