import numpy as np
import pytest
import torch

from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_env import BatchEnv
from citadels_experiments.training import Policy

TABLES = [{"players": players, "cast": "random", "uniques": "random"} for players in range(2, 9)]


class InTorch(SparseNetwork):
    """Compiled code leaves a subclass alone."""


def decisions(count):
    batch = BatchEnv(count, encoding="sparse", skip_forced=True, tables=TABLES)
    out = batch.reset()
    for _ in range(150):
        out = batch.step(batch.random_actions())
    return out.observation, out.action_mask, batch.random_actions()


def twins(hidden):
    torch.manual_seed(0)
    networks = [kind(Spaces.current("sparse"), hidden) for kind in (SparseNetwork, InTorch)]
    with torch.no_grad():
        networks[0].weights += 0.03 * torch.randn_like(networks[0].weights)
        networks[1].weights.copy_(networks[0].weights)
    return networks


@pytest.mark.parametrize(("hidden", "threads"), [([64], 1), ([128, 64], 2), ([192, 128, 128], 1)])
def test_compiled_code_and_torch_give_the_same_outputs_and_gradients(hidden, threads):
    observations, masks, actions = decisions(600)
    slopes, found = torch.randn(3, len(actions), generator=torch.Generator().manual_seed(1)), []
    for network in twins(hidden):
        policy = Policy(network, threads)
        choices = [torch.from_numpy(array) for array in policy.choices(masks, actions)]
        ratings = torch.stack(policy.rate(torch.from_numpy(observations), choices))
        (ratings * slopes).sum().backward()
        drawn = policy.decide(observations, masks, np.random.default_rng(0))
        found.append((policy.compiled is not None, ratings.detach(), network.weights.grad, drawn))
    (compiled, *ours), (also_compiled, *theirs) = found
    assert compiled and not also_compiled
    torch.testing.assert_close(ours[0], theirs[0], rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(ours[1], theirs[1], rtol=1e-3, atol=1e-3)
    assert ours[2].actions.tolist() == theirs[2].actions.tolist()
    assert ours[2].log_probs == pytest.approx(theirs[2].log_probs, abs=1e-4)
