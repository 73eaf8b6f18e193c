import numpy as np
import pytest

from citadels_agents.champion.rollouts import branch, play_on
from citadels_agents.champion.worlds import likely_worlds
from citadels_env import ACTIONS, Game, observation_layout
from citadels_env.engine.encoding import SeatFact
from citadels_env.engine.state import State
from citadels_env.observations import encoder_for

NAMES = [str(action) for action in ACTIONS]
OWN_GOLD = observation_layout().slices["seats"].start + SeatFact.GOLD


def evaluator(logits, seen=None):
    """Fixed logits by action name. A seat's value is its own gold."""
    row = np.array([logits.get(name, 0.0) for name in NAMES])

    def evaluate(observations, masks):
        if seen is not None:
            seen.append(observations.copy())
        soft = observations[:, OWN_GOLD].astype(np.float64)
        return np.tile(row, (len(masks), 1)), 5 * soft / (1 - soft)

    return evaluate


def records_of(view, count, evaluate):
    return likely_worlds(view, count, np.random.default_rng(0), evaluate, encoder_for("universal", view.options))


def worlds_of(view, count, evaluate):
    return [Game.from_record(State(record.tobytes()), view.options) for record in records_of(view, count, evaluate)]


def results_of(view, actions, count, evaluate):
    games = branch(records_of(view, count, evaluate), np.array([NAMES.index(name) for name in actions]))
    results = play_on(games, view.round, evaluate, encoder_for("universal", view.options))
    return results[:, : view.players].reshape(len(actions), count, view.players)


def test_each_seat_is_judged_by_its_own_value_in_the_next_draft():
    players = [{"gold": 1, "characters": ["bishop"]}, {"gold": 4, "characters": ["king"]}]
    players += [{"gold": 7, "characters": ["magician"]}, {"gold": 0, "characters": ["warlord"]}]
    game = Game.from_position({"players": players})
    for _ in range(3):
        game.step("gather gold")
        game.step("end turn")
    results = results_of(game.view(3), ["gather gold", "gather cards"], 3, evaluator({"end turn": 50}))
    np.testing.assert_allclose(results, [[[3, 6, 9, 2]] * 3, [[3, 6, 9, 0]] * 3], atol=1e-4)


@pytest.mark.parametrize("players", [2, 3, 7])
def test_two_branches_with_the_same_action_play_alike_and_worlds_differ(players):
    game = Game(seed=1, players=players, cast="random")
    action = str(game.legal_actions()[0])
    first, second = results_of(game.view(game.actor), [action, action], 8, evaluator({}))
    assert first.tolist() == second.tolist()
    assert len(np.unique(first, axis=0)) > 1


def test_worlds_favour_the_picks_that_the_network_would_make():
    game = Game(seed=0, players=3, crown=0)
    for _ in range(2):
        game.step(game.legal_actions()[0])
    view = game.view(2)
    missing = sorted(set(view.cast) - set(view.packs[0]))  # one lies face down, and seats 0 and 1 have the others

    def share_held_by_seat_0(logits):
        worlds = worlds_of(view, 300, evaluator(logits))
        return np.mean([world.view(0).characters == missing[:1] for world in worlds])

    assert share_held_by_seat_0({}) == pytest.approx(1 / 3, abs=0.08)
    # Of eight cards seat 0 takes its favourite with 0.9 + 0.1 / 8, and another with 0.1 / 8. Likewise seat 1 of seven.
    # So it is seat 0's with weight 0.9125 / 7, seat 1's with 0.0125 * 0.914, and face down with 1 / 8 / 7.
    assert share_held_by_seat_0({f"pick {missing[0]}": 50}) == pytest.approx(0.817, abs=0.05)


@pytest.mark.parametrize("players", [2, 3, 4, 8])
def test_a_pick_is_weighed_on_the_observation_that_its_seat_had(players):
    game, seen, history = Game(seed=2, players=players, crown=1), [], []
    while game.decision in ("pick", "discard_character"):
        view = game.view(game.actor)
        history.append((view.seat, game.decision, view.observation()))
        game.step(game.legal_actions()[-1])
    (world,) = worlds_of(view, 1, evaluator({}, seen))
    assert world.view(view.seat).record.data == view.record.data

    layout = observation_layout()
    real = [observation for seat, decision, observation in history if decision == "pick" and seat != view.seat]
    assert len(seen) == len(real)
    for rebuilt, observation in zip(seen, real, strict=True):
        for name, part in layout.slices.items():
            if name in ("packs", "characters", "given_up"):
                assert rebuilt[0, part].sum() == observation[part].sum(), name
            elif name not in ("hand", "known_types"):
                assert rebuilt[0, part].tolist() == observation[part].tolist(), name
