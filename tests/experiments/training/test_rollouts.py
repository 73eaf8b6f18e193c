from collections import defaultdict

import numpy as np
import pytest
import torch

from citadels_agents import make_agent
from citadels_env import BatchEnv
from citadels_experiments.errors import UserError
from citadels_experiments.training import Collector, Policy, Seating, evaluate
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


def test_every_decision_and_payoff_reaches_its_own_seat_once(policy, rng, monkeypatch):
    """Compared with a plain record of the batch's steps, over rollouts far shorter than a game."""
    collector = Collector([Seating({"players": players, **SHORT}) for players in (2, 4, 7)])
    played, step = defaultdict(list), BatchEnv.step

    def recording_step(batch, actions):
        for row, seat in enumerate(collector.games.out.actor.tolist()):
            played[row, seat].append((actions[row], 0, False))
        out = step(batch, actions)
        for row in np.flatnonzero(out.terminated):
            scores = out.scores[row, : out.players[row]].tolist()
            for seat, score in enumerate(scores):
                lead = score - np.mean(scores[:seat] + scores[seat + 1 :])
                payoff = pytest.approx(out.rewards[row, seat] + 0.1 * lead, abs=1e-5)
                played[row, seat][-1] = (played[row, seat][-1][0], payoff, True)
        return out

    monkeypatch.setattr(BatchEnv, "step", recording_step)
    collected = defaultdict(list)
    for _ in range(80):
        rollout = collector.collect(policy, 10, rng, score_bonus=0.1)
        for index in range(len(rollout)):
            sample = rollout.actions[index], rollout.rewards[index], rollout.last[index]
            collected[rollout.rows[index], rollout.seats[index]].append(sample)

    assert len(collected) == 2 + 4 + 7
    for seat, samples in collected.items():
        assert any(last for _, _, last in samples)
        assert samples == played[seat][: len(samples)]
        assert len(played[seat]) - len(samples) <= 1


def test_samples_are_real_choices_with_the_policys_own_probabilities(policy, rng):
    rollout = Collector([Seating(SHORT)] * 4).collect(policy, 300, rng)
    assert len(rollout) >= 300
    assert rollout.masks.sum(axis=1).min() >= 2
    with torch.no_grad():
        logits, values = policy.network(torch.from_numpy(rollout.observations))
    log_probs = logits.masked_fill(~torch.from_numpy(rollout.masks), -torch.inf).log_softmax(dim=1).numpy()
    assert rollout.log_probs == pytest.approx(log_probs[np.arange(len(rollout)), rollout.actions], abs=1e-4)
    assert rollout.values == pytest.approx(values.numpy(), abs=1e-4)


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

    def count_secrets(inputs):
        return inputs[:, collector.spaces.size :].sum(dim=1, keepdim=True)

    informed = collector.collect(policy, 60, np.random.default_rng(0), critic=count_secrets)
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
