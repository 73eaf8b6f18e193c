import numpy as np
import pytest
import torch
from torch import nn

from citadels_agents import make_agent
from citadels_env import Game
from citadels_experiments.errors import UserError
from citadels_experiments.training import Collector, Policy, Seating, evaluate
from citadels_experiments.training import collector as collector_module
from citadels_experiments.training.trainer import critic_values
from citadels_experiments.training.view_seats import ViewSeats
from tests.agents.networks.models import model_with_logits, random_model

SHORT = {"max_rounds": 2}


class FirstAction:
    """A bot in plain Python that insists on one instance per seat and game, and answers with a name."""

    seat = None

    def reset(self, seat, options):
        assert self.seat is None
        self.seat = seat

    def act(self, view, rng):
        assert view.seat == self.seat
        return str(view.legal_actions()[0])


@pytest.fixture
def policy():
    return Policy(random_model().network)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def same_samples(first, second):
    fields = ("games", "rows", "seats", "actions", "rewards", "observations", "results")
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in fields)


def test_a_rollout_is_the_fewest_whole_games_and_pays_each_seat_at_its_last_decision(policy, rng, monkeypatch):
    """Compared with the same games, played again as plain `Game`s."""
    seeds, begin = [], ViewSeats.begin
    monkeypatch.setattr(ViewSeats, "begin", lambda *given: seeds.extend(given[2].tolist()) or begin(*given))
    tables = [{"players": players, **SHORT} for players in (2, 4, 7)]
    rollout = Collector(list(map(Seating, tables))).collect(policy, 400, rng, score_bonus=0.1)
    assert np.count_nonzero(rollout.games < rollout.games[-1]) < 400 <= len(rollout)
    assert set(rollout.players) == {2, 4, 7}

    for number in range(rollout.games[-1] + 1):
        samples = np.flatnonzero(rollout.games == number)
        game = Game(seeds[number], **tables[rollout.rows[samples[0]]])
        for index in [*samples, None]:
            while len(game.legal_actions()) == 1:
                game.step(game.legal_actions()[0])
            if index is not None:
                assert np.array_equal(game.view(rollout.seats[index]).observation(), rollout.observations[index])
                assert np.flatnonzero(rollout.masks[index]).tolist() == game.legal_actions()
                game.step(int(rollout.actions[index]))
        assert game.is_over
        for seat, score in enumerate(game.scores):
            *earlier, last = samples[rollout.seats[samples] == seat]
            lead = score - (sum(game.scores) - score) / (game.players - 1)
            payoff = 1 if seat == game.winner else -1 / (game.players - 1)
            assert rollout.rewards[last] == pytest.approx(payoff + 0.1 * lead, abs=1e-5)
            assert rollout.last[last] and not rollout.last[earlier].any() and not rollout.rewards[earlier].any()
            assert rollout.successors[earlier].tolist() == [*earlier[1:], last]


def test_the_samples_depend_on_neither_the_threads_nor_the_way_of_playing(monkeypatch):
    network = random_model(network="sparse").network
    seatings = [Seating(SHORT), *Seating.against(make_agent("greedy"), [{"players": 3, **SHORT}], 2)]

    def collected(threads=1):
        collector = Collector(seatings, encoding="sparse", threads=threads)
        return collector.collect(Policy(network), 1500, np.random.default_rng(0))

    alone = collected()
    assert same_samples(collected(threads=3), alone)
    monkeypatch.setattr(collector_module, "_SPARE", 1)
    assert same_samples(collected(threads=2), alone)
    monkeypatch.setattr(Collector, "is_compiled", lambda *_: False)
    stepped = collected()
    assert same_samples(stepped, alone)
    assert np.array_equal(stepped.log_policy, alone.log_policy) and np.array_equal(stepped.values, alone.values)

    nn.init.zeros_(network.weights)  # Uniform play, so that no rounding can change an action.
    compiled = collected()
    monkeypatch.setattr(Policy, "is_compiled", False)
    assert same_samples(collected(), compiled)


@pytest.mark.parametrize(("network", "encoding", "error"), [("mlp", "universal", 1e-4), ("sparse", "sparse", 0.1)])
def test_samples_are_real_choices_with_the_policys_own_probabilities(network, encoding, error, rng):
    policy = Policy(random_model(network=network).network)
    rollout = Collector([Seating(SHORT)] * 4, encoding=encoding).collect(policy, 300, rng)
    assert rollout.masks.sum(axis=1).min() >= 2
    with torch.no_grad():
        logits, values = policy.network(torch.from_numpy(rollout.observations))
    log_probs = logits.masked_fill(~torch.from_numpy(rollout.masks), -torch.inf).log_softmax(dim=1).numpy()
    assert rollout.log_policy[rollout.is_legal] == pytest.approx(log_probs[rollout.masks], abs=error)
    assert rollout.log_probs == pytest.approx(log_probs[np.arange(len(rollout)), rollout.actions], abs=error)
    assert rollout.values == pytest.approx(values.numpy(), abs=error)


def test_a_later_rollout_leaves_an_earlier_one_as_it_was(policy, rng):
    collector = Collector([Seating(SHORT)] * 2)
    first, twin = (collector.collect(policy, 50, np.random.default_rng(0)) for _ in range(2))
    seen = twin.observations.copy()
    assert not same_samples(collector.collect(policy, 50, np.random.default_rng(1)), twin)
    assert np.array_equal(first.observations, seen)


def test_opponents_of_every_kind_play_their_seats_and_yield_no_samples(policy, rng, tmp_path):
    random_model().save(tmp_path / "model.safetensors")
    opponents = {0: make_agent("greedy"), 1: FirstAction(), 3: Policy(policy.network)}
    opponents[4] = make_agent("ppo", checkpoint=tmp_path)
    rollout = Collector([Seating({"players": 5, **SHORT}, opponents)] * 2).collect(policy, 50, rng)
    assert set(rollout.seats) == set(rollout.results["seat"]) == {2}
    assert rollout.results["won"].tolist() == (rollout.rewards[rollout.last] > 0).tolist()


def test_an_opponents_illegal_action_is_blamed_on_it(policy, rng):
    class Hasty:
        def act(self, view, rng):
            return "end turn"

    with pytest.raises(UserError, match=r"Hasty could not play.*end turn"):
        Collector(Seating.against(Hasty(), [SHORT], 2)).collect(policy, 10, rng)


def test_a_row_needs_a_learner():
    with pytest.raises(ValueError, match="leave one for the learner"):
        Collector([Seating({"players": 2}, dict.fromkeys([0, 1], make_agent("random")))])


def test_a_teacher_chooses_the_actions(policy, rng):
    rollout = Collector([Seating(SHORT)]).collect(policy, 60, rng, teacher=FirstAction())
    assert rollout.actions.tolist() == rollout.masks.argmax(axis=1).tolist()


def test_a_privileged_critic_sets_the_values_and_never_the_actions(policy):
    plain = Collector([Seating(SHORT)]).collect(policy, 60, np.random.default_rng(0))
    collector = Collector([Seating(SHORT)], privileged=True)

    def count_secrets(observations, states):
        return states.sum(dim=1)

    informed = collector.collect(policy, 60, np.random.default_rng(0))
    informed.values = critic_values(count_secrets, informed, policy.device)
    assert informed.values == pytest.approx(informed.states.sum(axis=1), rel=1e-5)
    assert informed.values.min() > 0
    assert np.array_equal(informed.observations, plain.observations)
    assert np.array_equal(informed.log_probs, plain.log_probs)


def test_the_learner_goes_round_the_seats_of_each_table():
    seatings = Seating.against("bot", [{"players": 2}, {"players": 3}], 6)
    assert [list(seating.opponents) for seating in seatings] == [[1], [1, 2], [0], [0, 2], [1], [0, 1]]


def test_a_uniform_policy_evaluates_at_par_against_random_bots():
    uniform = Policy(model_with_logits({}).network)
    tables = [{"players": players, **SHORT} for players in (2, 4)]
    result = evaluate(uniform, make_agent("random"), 1000, tables=tables)
    assert result.par == pytest.approx((1 / 2 + 1 / 4) / 2)
    assert result.win_rate == pytest.approx(result.par, abs=0.05)
    assert result.ci_high - result.ci_low == pytest.approx(2 * 1.96 * (0.375 * 0.625 / 1000) ** 0.5, abs=0.003)
