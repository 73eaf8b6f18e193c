import pytest
import torch
from torch import nn

from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse import factors
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.sparse.optimizer import WhitenedAdam


def network_with_optimizer(encoding, *others):
    torch.manual_seed(0)
    network = SparseNetwork(Spaces.current(encoding), [64, 64])
    return network, WhitenedAdam(network, [network.weights, *others], lr=0.01, momentum=0.5)


def test_factors_are_given_only_to_parts_that_exist():
    assert factors._ROWS.keys() | factors._COLUMNS.keys() <= Spaces.current("sparse_v2").slices.keys()


@pytest.mark.parametrize("encoding", ["sparse", "sparse_v2"])
def test_a_row_learns_from_the_samples_of_its_neighbour(encoding):
    network, optimizer = network_with_optimizer(encoding)
    slices, before = network.spaces.slices, network.tables(network.weights.detach().clone())[0]
    gold = slices["gold"].columns()
    network.weights.grad = torch.zeros_like(network.weights)
    network.tables(network.weights.grad)[0][gold[1, 6]] = 1  # the strongest rival has 6 gold
    optimizer.step()
    fall = (before - network.tables(network.weights.detach())[0]).mean(dim=1)
    assert min(fall[gold[1, 5]], fall[gold[2, 6]]) > 100 * abs(fall[gold[0, 6]])
    assert abs(fall[slices["hand_size"].columns()]).max() < 1e-3 * fall[gold[1, 5]]


def test_a_direction_that_the_gradient_hardly_has_gets_a_larger_share_of_the_step():
    def second_against_first(table):
        values = torch.linalg.svdvals(table)
        return values[1] / values[0]

    network, optimizer = network_with_optimizer("sparse")
    before = network.weights.detach().clone()
    network.weights.grad = torch.zeros_like(network.weights)
    slopes = network.tables(network.weights.grad)[1]
    slopes.copy_(torch.randn(65, 1) * torch.randn(64) + 0.1 * torch.randn(65, 64))
    optimizer.step()
    step = network.tables(before - network.weights.detach())[1]
    assert second_against_first(step) > 3 * second_against_first(slopes.sign())  # Adam's first step is the signs.
    assert step.norm().item() == pytest.approx(0.01 * slopes.numel() ** 0.5, rel=0.01)
    assert (step * slopes).sum() > 0


def test_other_weights_get_adam():
    ours, theirs = (nn.Parameter(torch.ones(3, 2)) for _ in range(2))
    optimizers = network_with_optimizer("sparse", ours)[1], torch.optim.Adam([theirs], 0.01, (0.5, 0.999), 1e-5)
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(3, 2)
        for optimizer in optimizers:
            optimizer.step()
    assert ours.detach() == pytest.approx(theirs.detach(), abs=1e-6)
