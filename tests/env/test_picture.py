import random

import numpy as np
import pytest

from citadels_env import Game
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.render.picture import draw
from tests.env.secrets import with_other_secrets


def picture_of(seat=None, **first_player):
    game = Game.from_position({"crown": 0, "players": [first_player, {}, {}, {}]})
    return draw(game if seat is None else game.view(seat))


@pytest.mark.parametrize("players", [2, 5, 8])
def test_frames_keep_one_size_and_show_no_secret(players):
    game, rng, forms = Game(players, players=players, cast="random", uniques="random"), random.Random(0), set()
    while not game.is_over:
        game.step(rng.choice(game.legal_actions()))
        if len(game.history) % 60 == 0:
            twin = with_other_secrets(game, 0, seed=1)
            assert np.array_equal(draw(game.view(0)), draw(twin.view(0)))
            frame = draw(game)
            assert np.array_equal(frame, draw(twin))
            forms.add((frame.shape, frame.dtype))
    assert forms == {(draw(game).shape, np.dtype(np.uint8))}
    assert [side % 16 for side in draw(game).shape] == [0, 0, 3]


def test_every_public_change_shows():
    players = [{}, {"gold": 1}, {"hand": ["manor"]}, {"city": ["manor"]}, {"city": ["castle"]}]
    players.append({"city": ["castle"], "beautified": ["castle"]})
    cast = "assassin thief magician king bishop merchant architect warlord artist".split()  # noqa: SIM905
    games = [Game.from_position({"crown": 0, "players": [first, {}, {}, {}]}, cast=cast) for first in players]
    assert len({draw(game).tobytes() for game in games}) == len(players)


@pytest.mark.parametrize("pile", ["city", "hand"])
def test_a_district_shows_the_cost_that_is_in_force(pile):
    def picture(**manor):
        position = {"crown": 0, "players": [{pile: ["manor"]}, {}, {}, {}]}
        return draw(Game.from_position(position, house_rules={"districts": {"manor": manor}}).view(0)).tobytes()

    assert picture() == picture(cost=3)
    assert len({picture(), picture(cost=5), picture(cost=0)}) == 3


def test_a_hand_shows_only_to_its_owner():
    same = [np.array_equal(*(picture_of(seat, hand=[card]) for card in ("manor", "castle"))) for seat in (None, 1, 0)]
    assert same == [True, True, False]


def test_a_huge_hand_stays_within_the_frame():
    frame = picture_of(0, hand=list(DISTRICT_NAMES[:17]) * 2)
    assert len(np.unique(frame[:, -4:].reshape(-1, 3), axis=0)) == 1
