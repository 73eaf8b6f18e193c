import numpy as np
import pytest
import torch

from citadels_experiments.training import PPO, Trainer
from citadels_experiments.training.selection import by_importance
from tests.experiments.training.tiny import SPARSE, tiny


def test_importance_sampling_prefers_the_large_and_its_weights_undo_that():
    rng = np.random.default_rng(0)
    sizes, counts, weighted = rng.exponential(size=40) ** 2 + 0.1, np.zeros(40), np.zeros(40)
    for _ in range(4000):
        drawn, weights = by_importance(sizes, 0.25, rng)
        assert len(drawn) == 10
        np.add.at(counts, drawn, 1)
        np.add.at(weighted, drawn, weights[drawn])
    assert counts[sizes.argmax()] > 10 * counts[sizes.argmin()]
    assert weighted / 4000 == pytest.approx(0.25, rel=0.25)


class MeanValue(PPO):
    """The loss is the mean value times the player count, so its gradient by the value's bias is the mean count."""

    def loss(self, batch):
        self.sizes = [*getattr(self, "sizes", []), len(batch.values)]
        return (batch.values * batch.extras["players"]).mean()

    def advantages(self, rollout):
        rollout.extras["players"] = rollout.players.astype(np.float32)
        self.mean = float(rollout.players.mean())
        return np.where(rollout.players == 2, 30, 1) * (-1.0) ** np.arange(len(rollout))


@pytest.mark.parametrize("network", [{"type": "mlp", "hidden": [16]}, {"type": "gru", "hidden": [16]}])
def test_the_gradient_of_any_loss_is_that_of_all_the_samples(network):
    """The samples of two players are drawn far more often, so with no weights the gradient would be near 2."""
    config = {"encoding": "universal", "network": network, "tables": [{"players": 2}, {"players": 6}]}
    config |= {"rollout": 2048, "minibatch": 2048, "importance_sampling": 0.25, "max_grad_norm": 1e9, "sequence": 1}
    trainer = Trainer(tiny(algorithm=f"{__name__}:MeanValue", **config))
    trainer.update()
    (bias,) = (each for each in trainer.model.network.parameters() if each.shape == (1,))
    assert trainer.algorithm.mean > 4
    assert bias.grad.item() == pytest.approx(trainer.algorithm.mean, rel=0.1)
    assert trainer.algorithm.sizes == [pytest.approx(512, abs=20)]


def test_the_filter_and_the_sampling_together_must_leave_a_sample():
    with pytest.raises(ValueError, match=r"advantage_filter \(0.05\) with importance_sampling \(0.1\) leaves nothing"):
        tiny(advantage_filter=0.05, importance_sampling=0.1)


def test_a_whitened_run_goes_on_from_its_snapshot_exactly():
    config = tiny(**SPARSE | {"encoding": "sparse_v2"}, optimizer="whitened", importance_sampling=0.5, samples=10**5)
    first, second = Trainer(config), Trainer(config)
    for _ in range(7):
        first.update()
    second.restore(first.snapshot())
    for trainer in (first, second) * 4:
        trainer.update()
    assert torch.equal(first.model.network.weights, second.model.network.weights)
