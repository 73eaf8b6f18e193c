"""The shipped algorithms against their equations, and what an algorithm of one's own is offered and held to."""

import copy
import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from citadels_agents import make_agent
from citadels_env import ACTIONS
from citadels_experiments.errors import UserError
from citadels_experiments.solving import nash_conv
from citadels_experiments.training import MMD, PPO, RNaD, Trainer, train
from citadels_experiments.training.learner import Learner
from tests.experiments.command_line import run
from tests.experiments.training.by_hand import Logits, batch_of, rollout_of
from tests.experiments.training.tiny import SPARSE, curve, tiny

OWN = "tests.experiments.training.own_networks"
HEADER = "import numpy as np, torch\nfrom citadels_experiments.training import PPO, Algorithm\n"


def test_ppos_loss_matches_a_hand_computed_case():
    """The policy is now uniform. The ratios are 2 and 5/12, and clipping binds only the first."""
    network, rollout = Logits(0, 0, 0), rollout_of([0, 1], [[0.25, 0.75], [0.1, 0.8, 0.1]], places=[0, 1])
    batch = batch_of(network, rollout, advantages=[1, 2], returns=[1, -3], entropy_weights=[0.1, 0.3])
    bonus = (0.1 * math.log(2) + 0.3 * math.log(3)) / 2
    loss = PPO(network, tiny(clip=0.2, value_weight=0.5)).loss(batch)["loss"]
    assert loss.item() == pytest.approx(-(1.2 * 1 + 5 / 12 * 2) / 2 + 0.5 * (1 + 9) / 2 - bonus)


@pytest.mark.parametrize("magnet", [None, [0.6, 0.1, 0.3]])
def test_the_gradient_of_mmds_loss_vanishes_at_the_papers_closed_form(magnet):
    alpha, eta, now, q = 0.3, 0.5, np.array([0.5, 0.25, 0.25]), np.array([0.2, -0.4, 0.5])
    rho = np.array(magnet or [1 / 3] * 3)
    step = (now * rho ** (alpha * eta) * np.exp(eta * q)) ** (1 / (1 + alpha * eta))
    places = [0, 0, 1, 2]  # as often as they are played
    algorithm = MMD(Logits(*np.log(rho)), tiny(clip=9), eta, 0.1 if magnet else 0)

    def steepest_slope(policy):
        network, rollout = Logits(*np.log(policy)), rollout_of([0] * 4, [now] * 4, places)
        algorithm.loss(batch_of(network, rollout, advantages=q[places], entropy_weights=alpha))["loss"].backward()
        return network.logits.grad.abs().max()

    assert steepest_slope(step) < 1e-6 < 0.01 < steepest_slope(now)


def test_mmds_magnet_follows_the_network():
    algorithm = MMD(Logits(0, 4), tiny(), magnet_rate=0.25)
    algorithm.network.logits.detach().copy_(torch.tensor([8, 0]))
    algorithm.after_update()
    assert algorithm.magnet.logits.tolist() == [2, 3]


def test_in_rnad_a_seat_pays_its_rivals_for_straying():
    """The first seat strays from the uniform reference twice, and the third once."""
    even, sure = [0.5, 0.5], [0.9, 0.1]
    rollout = rollout_of([1, 0, 2, 1, 0], [even, sure, sure, even, sure], payoffs=[1, -0.5, -0.5])
    algorithm = RNaD(Logits(0, 0), tiny(), eta=0.2)
    rollout.entropy_weights = algorithm.entropy_weights(rollout)
    paid = 0.2 * (0.9 * math.log(0.9 / 0.5) + 0.1 * math.log(0.1 / 0.5))
    expected = [paid, -paid + paid / 2, -0.5 - paid + paid / 2, -0.5 + paid / 2, 1 - paid]
    assert algorithm.rewards(rollout) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("threshold", "moves"), [(2, [1, 1]), (0.5, [0, 0])])
def test_rnad_pushes_each_logit_by_its_advantage_up_to_the_threshold(threshold, moves):
    network, rollout = Logits(math.log(3), 0), rollout_of([0], [[0.75, 0.25]])
    rollout.extras = {"reference": np.log([[0.5, 0.5]]), "paid": np.zeros(1)}
    batch = batch_of(network, rollout, advantages=0.6, entropy_weights=0.1)
    RNaD(network, tiny(), threshold=threshold).loss(batch)["loss"].backward()
    q = np.array([0.6 / 0.75 - 0.1 * math.log(1.5), -0.1 * math.log(0.5)])
    force = (q - q @ [0.75, 0.25]) * moves
    assert (-network.logits.grad).tolist() == pytest.approx(force - force.mean(), abs=1e-6)


def test_rnads_next_reference_fades_in():
    algorithm, rollout = RNaD(Logits(0, 0), tiny(), reference_every=4), rollout_of([0], [[0.5, 0.5]])
    algorithm.network.logits.detach().copy_(torch.tensor([2, 0]))
    rollout.entropy_weights, gaps = np.ones(1), []
    for _ in range(8):
        algorithm.rewards(rollout)
        gaps.append(-np.diff(rollout.extras["reference"]).item())
        algorithm.after_update()
    assert gaps == pytest.approx([0, 0, 0, 0, 0, 1, 2, 2], abs=1e-6)


def test_the_first_rollout_is_the_same_whatever_learns_from_it(monkeypatch):
    rollouts, learn = [], Learner.learn
    monkeypatch.setattr(Learner, "learn", lambda *given: rollouts.append(copy.copy(given[1])) or learn(*given))
    guesser = {"network": f"{OWN}:SparseGuesser", "loss": {"type": f"{OWN}:guessing", "weight": 1}}
    for changes in ({}, {"loss": f"{OWN}:unchanged"}, guesser, {"algorithm": "mmd"}, {"algorithm": "rnad"}):
        trainer = Trainer(tiny(**SPARSE | changes))
        trainer.update()
        assert trainer.collector.is_compiled(trainer.policy)
        for name in ("observations", "actions", "log_policy", "values", "rewards", "advantages"):
            assert np.array_equal(getattr(rollouts[-1], name), getattr(rollouts[0], name))


def test_a_loss_that_changes_nothing_gives_the_same_weights():
    trainers = [Trainer(tiny(**SPARSE, loss=loss)) for loss in (None, f"{OWN}:unchanged")]
    for trainer in trainers * 3:
        trainer.update()
    assert torch.equal(*(trainer.model.network.weights for trainer in trainers))


def test_each_kind_of_decision_may_have_its_own_entropy_weight():
    trainer = Trainer(tiny(entropy=0.05, entropy_for={"Pick": 0.3, "name": {"start": 0, "end": 1}}))
    rollout = trainer.collector.collect(trainer.policy, 200, np.random.default_rng(0))
    verbs = [{str(ACTIONS[number]).split()[0] for number in np.flatnonzero(mask)} for mask in rollout.masks]
    expected = [0.3 if "pick" in offered else 0 if "name" in offered else 0.05 for offered in verbs]
    assert trainer.algorithm.entropy_weights(rollout) == pytest.approx(expected)
    assert len(set(expected)) == 3


def test_an_algorithm_in_a_file_changes_the_rewards_and_the_optimiser_and_logs_a_figure(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(
        HEADER + "class Mine(Algorithm):\n"
        "    needs_secrets = True\n"
        "    def __init__(self, network, config, eta): super().__init__(network, config); self.eta = eta\n"
        "    def optimizer(self, parameters): self.sgd = torch.optim.SGD(parameters, lr=0.5); return self.sgd\n"
        "    def rewards(self, rollout): return rollout.last * self.eta\n"
        "    def loss(self, batch):\n"
        "        rate, held = torch.tensor(self.sgd.param_groups[0]['lr']), batch.secrets['characters'].max()\n"
        "        return {'loss': batch.values.mean(), 'paid': batch.returns.mean(), 'rate': rate, 'held': held}\n"
    )
    (tmp_path / "mine.yaml").write_text(
        "{algorithm: {type: 'mine.py:Mine', eta: 0.25}, gae_lambda: 1, samples: 400, rollout: 200, minibatch: 200,"
        " game: {max_rounds: 1}, evaluation: {opponents: []}, device: cpu}"
    )
    assert run(capsys, "train", tmp_path / "mine.yaml", "--out", tmp_path / "run").status == 0
    (done, first), (_, second) = curve(tmp_path / "run", "train/rate")
    assert (first, second) == pytest.approx((0.5, 0.5 * (1 - done / 400)))
    assert curve(tmp_path / "run", "train/paid")[0][1] == pytest.approx(0.25)
    assert curve(tmp_path / "run", "train/held")[0][1] == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Mine: pass", "not a subclass of citadels_experiments.training.Algorithm"),
        ("class Mine(Algorithm): pass", "lacks the method loss"),
        ("class Other(PPO): pass", "has no class 'Mine'"),
        ("class Mine(PPO):\n def __init__(self): pass", r"built as Class\(network, config"),
        ("class Mine(PPO):\n def __init__(self, network, config): pass", r"must call super\(\).__init__"),
        ("class Mine(PPO):\n def rewards(self, r): return r.rewards[:, None]", r"`rewards` must .* shape \(\d+, 1\)"),
        ("class Mine(PPO):\n def advantages(self, r): pass", "`advantages` must .* not None"),
        ("class Mine(PPO):\n def returns(self, r): r.extras['x'] = 1; return r.values", r"extras\['x'\] must be"),
        ("class Mine(PPO):\n def optimizer(self, parameters): pass", "must return a torch.optim.Optimizer"),
        ("class Mine(PPO):\n def loss(self, batch): return batch.values", r"'loss' is a Tensor of the shape \(\d+,\)"),
        ("class Mine(PPO):\n def loss(self, batch): return batch.returns.sum()", "does not depend on any parameter"),
        ("class Mine(PPO):\n def loss(self, batch): return batch.secrets", "needs_secrets = True"),
        (
            "class Mine(PPO):\n def __init__(self, *a): super().__init__(*a); self.seen = []\n"
            " def rewards(self, r): self.seen.append(r); return r.rewards + len(self.seen)",
            "cannot be resumed",
        ),
    ],
)
def test_a_faulty_algorithm_is_named_before_training_starts(code, message, tmp_path):
    Path(tmp_path, "mine.py").write_text(HEADER + code)
    with pytest.raises(UserError, match=rf"(?s)(?=.*mine\.py).*{message}"):
        train(tiny(algorithm=f"{tmp_path}/mine.py:Mine", game={"max_rounds": 1}), tmp_path / "run", quiet=True)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithm": "rnda"}, "rnad"),
        ({"algorithm": "mine.py"}, "name the algorithm's class too"),
        ({"algorithm": {"type": "mmd", "magnet_rat": 1}}, "Did you mean 'magnet_rate'"),
        ({"algorithm": {"type": "ppo", "eta": 1}}, "unexpected keyword argument 'eta'"),
        ({"algorithm": {"type": "RNaD", "eta": -1}}, "the algorithm 'rnad': eta must be"),
        ({"entropy_for": {"picks": 0.1}}, "Did you mean 'pick'"),
    ],
)
def test_a_mistake_in_an_algorithms_settings_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        Trainer(tiny(**changes))


@pytest.mark.integration
def test_training_on_a_small_variant_logs_the_exact_nash_conv_of_its_model(tmp_path):

    table = {"variant": "tiny"}
    settings = {"encoding": "universal", "evaluation": {"opponents": [], "every": 512}, "learning_rate": 0.02}
    trainer = train(tiny(game=table, **settings), tmp_path, quiet=True)
    _, (samples, last) = curve(tmp_path, "exact/nash_conv")
    assert (samples, last) == (trainer.samples, pytest.approx(nash_conv(make_agent(tmp_path), table), abs=1e-4))


def test_without_momentum_adam_forgets_the_gradient_before():
    network = Logits(0, 0)
    optimizer = PPO(network, tiny(momentum=0)).optimizer([network.logits])
    for gradient in ([1.0, -1.0], [0.0, 0.0]):
        before, network.logits.grad = network.logits.tolist(), torch.tensor(gradient)
        optimizer.step()
    assert network.logits.tolist() == before == pytest.approx([-0.002, 0.002], abs=1e-6)


def test_each_size_of_table_has_its_own_scale_of_advantages():
    trainer = Trainer(tiny(**SPARSE))
    rollout = SimpleNamespace(
        returns=np.float32([3, -1, 0.2, 0.4]), values=np.zeros(4, np.float32), players=np.array([2, 2, 8, 8])
    )
    assert trainer.algorithm.advantages(rollout) == pytest.approx([1, -1, -1, 1], abs=1e-5)
