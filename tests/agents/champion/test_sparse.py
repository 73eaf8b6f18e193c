import numpy as np
import pytest
import torch

from citadels_agents.champion.sparse import SparseNetwork
from citadels_env import ACTIONS, BatchEnv
from tests.agents.ppo.models import random_model
from tests.env.random_play import random_actions


@pytest.mark.parametrize(("players", "hidden"), [(2, [7]), (5, [16, 9]), (8, [5, 11, 6])])
def test_the_sparse_pass_agrees_with_torch(players, hidden):
    network = random_model(network="shared", hidden=hidden, seat_width=6, card_width=3).network
    sparse = SparseNetwork(network)
    batch = BatchEnv(16, seed=0, players=players, cast="random", uniques="random", skip_forced=True)
    out, rng, verbs = batch.reset(), np.random.default_rng(0), set()
    for _ in range(100):
        with torch.no_grad():
            expected = network(torch.from_numpy(out.observation))[0].numpy()
        logits = sparse(out.observation, out.action_mask)
        legal = out.action_mask > 0
        np.testing.assert_allclose(logits[legal], expected[legal], atol=1e-4)
        verbs |= {str(ACTIONS[action]).split()[0] for action in np.flatnonzero(legal.any(axis=0))}
        out = batch.step(random_actions(legal, rng))
    assert {"pick", "build", "seat"} <= verbs
