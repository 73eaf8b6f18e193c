from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citadels_env import District, Game
from citadels_env.catalogue.presets import SWITCHES
from citadels_env.common.names import CHARACTER_NAMES
from citadels_env.options import UNIQUE_NAMES, rank_of
from tests.env import stress
from tests.env.random_play import play_on
from tests.project import run_python


def fault_in(game):
    return stress.Fault(stress.find_fault(game.record, np.zeros(len(District), np.int64)))


@st.composite
def game_options(draw):
    players = draw(st.integers(2, 8))
    ranks = 9 if players in (3, 8) or (players > 2 and draw(st.booleans())) else 8
    barred = {2: "emperor", 3: "queen", 4: "queen"}.get(players)
    by_rank = [[c for c in CHARACTER_NAMES if rank_of(c) == rank and c != barred] for rank in range(1, ranks + 1)]
    return {
        "players": players,
        "cast": [draw(st.sampled_from(names)) for names in by_rank],
        "uniques": draw(st.permutations(UNIQUE_NAMES))[:14],
        "rank9": None,
        "crown": None,  # With every option spelt out, a switch may be idle.
        "rules": draw(st.dictionaries(st.sampled_from(SWITCHES), st.booleans())),
        "max_rounds": draw(st.sampled_from([1, 5, 100])),
    }


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(options=game_options(), seed=st.integers(0, 2**63 - 1), rng=st.randoms(use_true_random=True))
def test_any_game_keeps_its_cards_and_gold_and_comes_to_an_end(options, seed, rng):
    game = Game(seed, **options)
    while not game.is_over:
        game.step(rng.choice(game.legal_actions()))
        assert fault_in(game) == stress.Fault.NONE
    position = game.position()
    cards = Counter(position["deck"])
    for player in position["players"]:
        cards.update(player["hand"] + player["city"] + player["museum"])
    assert cards.total() == 68
    assert {name for name in cards if name in UNIQUE_NAMES} == set(options["uniques"])
    assert game.scores[game.winner] == max(game.scores)
    assert game.truncated == (not any(game.completed))
    assert game.round == options["max_rounds"] or not game.truncated


def test_seeded_games_over_all_options_have_no_fault():
    assert stress.run(3000).sum() > 3000 * 50


def test_the_checker_notices_a_lost_card_and_negative_gold():
    lost, poor = play_on(Game(1), steps=30), play_on(Game(1), steps=30)
    lost.record.deck_size -= 1
    poor.record.gold[2] = -1
    assert fault_in(lost) in (stress.Fault.CARD_LOST_OR_MADE, stress.Fault.FALSE_MEMORY)
    assert fault_in(poor) == stress.Fault.NEGATIVE_GOLD


@pytest.mark.integration
def test_games_stay_within_their_arrays_with_bounds_checks_on():
    result = run_python("-m", "tests.env.stress", "20000", NUMBA_BOUNDSCHECK="1")
    assert result.returncode == 0, result.stderr
    assert "no fault" in result.stdout
    for overrun in ("g.record.legal_count = 100; g.step(311)", "v = g.view(0); v.seat = -1; v.observation()"):
        program = f"import citadels_env as c; g = c.Game(0); {overrun}"
        assert "IndexError" in run_python("-c", program, NUMBA_BOUNDSCHECK="1").stderr


def test_the_engine_plays_the_same_game_as_plain_python():
    program = """
from citadels_agents import make_agent
from citadels_env import play_game
game = play_game([make_agent("random"), make_agent("greedy")] * 3, 5, dict(players=6, cast="random", uniques="random"))
view = game.view(2).sample_world(1).view(3)
print(game.scores, list(map(str, game.events())), view, view.observation().round(5).tolist())
"""
    compiled, interpreted = (run_python("-c", program, NUMBA_DISABLE_JIT=flag) for flag in "01")
    assert interpreted.returncode == 0, interpreted.stderr
    assert compiled.stdout == interpreted.stdout
    assert "wins" in compiled.stdout
