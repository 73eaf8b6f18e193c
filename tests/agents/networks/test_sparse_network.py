import numpy as np
import pytest
import torch
from torch import nn

from citadels_agents import make_agent
from citadels_agents.networks.cpu_threads import kernel_threads
from citadels_agents.networks.critic import PrivilegedCritic
from citadels_agents.networks.model import Model
from citadels_agents.networks.outputs import run_network
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.acting import Actor, decide
from citadels_agents.networks.sparse.forward import Verdict
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.sparse.tracing import own_outputs
from citadels_env import BatchEnv, Game

TABLES = [{"players": players, "cast": "random", "uniques": "random"} for players in range(2, 9)]
SPACES = Spaces.current("sparse")


@pytest.fixture(scope="module")
def decisions():
    """Observations, and their legal actions in order, followed by zeros."""
    batch = BatchEnv(301, encoding="sparse", skip_forced=True, tables=TABLES)
    out = batch.reset()
    for _ in range(150):
        out = batch.step(batch.random_actions())
    masks = torch.tensor(out.action_mask)
    listed, legal = masks.sort(dim=1, descending=True, stable=True)
    return torch.tensor(out.observation), (legal * listed)[:, : masks.sum(dim=1).max()]


def network_of(hidden, kind=SparseNetwork):
    torch.manual_seed(0)
    network = kind(SPACES, hidden)
    with torch.no_grad():
        network.weights += 0.03 * torch.randn_like(network.weights)
    return network


def results(network, observations, legal=None, rows=None, **how):
    """The logits, the values, and the gradient of a loss that weighs each of them in its own way."""
    logits, values, _ = run_network(network, observations, None, legal, rows)
    loss = sum((each.flatten() * torch.arange(each.numel()).sin()).sum() for each in (logits, values**2))
    return logits, values, *torch.autograd.grad(loss, network.weights, **how)


def by_hand(network, numbers):
    """The logits by action, and the value, as the manual defines them."""
    first, *later, tokens = network.tables(network.weights.detach())
    units = sum(first[number] for number in numbers if 0 < number < len(first)).relu()
    for table in later:
        units = (units @ table[:-1] + table[-1]).relu()
    logits = {}
    for token in (number - len(first) for number in numbers if number >= len(first)):
        if token < len(SPACES.actions):
            action = token
        logits[action] = logits.get(action, 0) + float(units @ tokens[token])
    return logits, float(units @ tokens[-1])


@pytest.mark.parametrize("kind", [torch.int16, torch.int64], ids=["compiled", "plain"])
def test_a_logit_is_the_last_layer_times_the_sum_of_its_tokens(decisions, kind):
    network, observations = network_of([128, 64]), decisions[0][:14]
    for numbers, logits, value in zip(observations.tolist(), *network(observations.to(kind)), strict=True):
        expected, expected_value = by_hand(network, numbers)
        assert logits.tolist() == pytest.approx([expected.get(action, 0) for action in range(len(logits))], abs=1e-4)
        assert value.item() == pytest.approx(expected_value, abs=1e-4)


class InTwoSteps(SparseNetwork):
    """A subclass goes through `trunk` and `heads`, and the class itself through `whole`."""


@pytest.mark.parametrize(("kind", "listed"), [(SparseNetwork, True), (SparseNetwork, False), (InTwoSteps, False)])
@pytest.mark.parametrize(("hidden", "threads"), [([64], 1), ([128, 64], 2), ([192, 128, 128], 1)])
def test_compiled_code_and_plain_torch_give_the_same_outputs_and_gradients(decisions, hidden, threads, kind, listed):
    network, (observations, legal) = network_of(hidden, kind), decisions
    with kernel_threads(threads):
        ours = results(network, observations, legal if listed else None)
    theirs = results(network, observations.long(), legal if listed else None)
    assert [type(found[0].grad_fn).__name__ == "_CompiledBackward" for found in (ours, theirs)] == [True, False]
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("kind", [SparseNetwork, InTwoSteps])
def test_a_gradient_has_a_gradient_of_its_own(decisions, kind):
    network, observations = network_of([64, 64], kind), decisions[0][:20]
    found = []
    for seen in (observations, observations.long()):
        gradient = results(network, seen, create_graph=True)[2]
        found.append((gradient, *torch.autograd.grad(gradient.square().sum(), network.weights)))
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-2)


def test_chosen_rows_give_what_a_copy_of_them_does(decisions):
    network, (observations, legal), rows = network_of([64, 64]), decisions, torch.arange(300, 0, -3)
    ours, theirs = results(network, observations, legal[rows], rows), results(network, observations[rows], legal[rows])
    assert all(map(torch.equal, ours, theirs))
    for past in (-1, len(observations)):
        with pytest.raises((IndexError, RuntimeError), match="out of"):
            run_network(network, observations, None, rows=torch.tensor([past]))


def test_an_observation_with_a_feature_blanked_out_counts_the_others(decisions):
    network, observations = network_of([64]), decisions[0][:3].clone()
    observations[1, 5] = 0
    assert network(observations)[1][1].item() == pytest.approx(by_hand(network, observations[1].tolist())[1], abs=1e-4)


def test_a_number_or_an_action_past_the_tables_is_an_error(decisions):
    network, observations = network_of([64]), decisions[0][:3].clone()
    with pytest.raises(RuntimeError, match="out of bounds"):
        run_network(network, observations, None, torch.full((3, 1), len(SPACES.actions)))
    observations[1, 5] = SPACES.numbers + 1
    with pytest.raises(RuntimeError, match="out of bounds"):
        network(observations)


def test_plain_torch_reads_nothing_back_from_its_device(decisions):
    """The meta device has no numbers to read, so whatever would make a GPU wait fails there."""
    network, (observations, legal) = network_of([64, 64]).to("meta"), (each.to("meta") for each in decisions)
    logits, values, _ = run_network(network, observations, None, legal)
    (logits.sum() + values.sum()).backward()
    assert (logits.shape, network.weights.grad.shape) == (legal.shape, network.weights.shape)


def subclass(forward):
    class Mine(SparseNetwork):
        def __init__(self, spaces, hidden=(64,)):
            super().__init__(spaces, hidden)
            self.more = nn.Linear(hidden[-1], 1)
            nn.init.zeros_(self.more.weight), nn.init.zeros_(self.more.bias)

        def forward(self, observation):
            return forward(self, observation, self.trunk(observation))

    return Mine


def guessing(self, observation, units):
    return *self.heads(observation, units), {"guess": self.more(units)}


def own_value(self, observation, units):
    return self.heads(observation, units)[0], self.more(units)[:, 0]


def shifted(self, observation, units):
    logits, values = self.heads(observation, units)
    return logits.add_(self.more(units)), values


@pytest.mark.parametrize(
    ("forward", "expected"),
    [
        (guessing, (True, True)),
        (lambda self, observation, units: self.heads(observation, units.detach()), (True, True)),
        (own_value, (True, False)),
        (shifted, (False, True)),
        (lambda self, observation, units: self.heads(observation, units + self.more(units)), (False, False)),
        (lambda self, observation, units: self.heads(observation, units.add_(self.more(units))), (False, False)),
        (lambda self, observation, units: self.heads(observation * (observation != 77), units), (False, False)),
    ],
)
def test_an_output_is_ours_only_if_the_subclass_can_never_change_it(forward, expected):
    assert own_outputs(subclass(forward)(SPACES)) == expected


@pytest.mark.parametrize(("forward", "compiled"), [(guessing, True), (own_value, True), (shifted, False)])
def test_a_stored_subclass_plays_in_compiled_code_if_its_policy_is_ours(tmp_path, forward, compiled):
    kind, game = subclass(forward), Game(seed=0)
    model = Model(network_of([64], kind), SPACES, "mine:Mine", {})
    model.save(tmp_path / "model.safetensors")
    bot, view = make_agent(tmp_path, network=kind), game.view(game.actor)
    logits, values, *_ = model.network(torch.tensor(view.observation("sparse"))[None])
    assert (bot.compiled is not None) == compiled
    assert list(bot.policy(view).values()) == pytest.approx(logits[0, view.legal_actions()].softmax(0).tolist(), 1e-4)
    assert bot.values([view]) == pytest.approx(np.clip((3 * values.detach().numpy() + 1) / 4, 0, 1), abs=1e-5)


@pytest.mark.parametrize("encoding", ["sparse", "universal"])
def test_a_privileged_critic_tells_apart_observations_and_secrets(encoding):
    torch.manual_seed(0)
    critic = PrivilegedCritic(Spaces.current(encoding), 1, [32])
    seen = [Game(seed=0).view(seat).observation(encoding) for seat in (0, 1)]
    values = critic(torch.tensor(np.stack(seen * 2)), torch.tensor([[0], [0], [1], [1]]))
    values.sum().backward()
    assert len(set(values.tolist())) == 4
    assert all(weights.grad.any() for weights in critic.parameters())


@pytest.mark.parametrize("hidden", [[64], [192, 128]])
def test_an_actor_plays_the_weights_of_its_last_refresh_rounded_to_16_bits(hidden):
    network, game, observation, answer = network_of(hidden), Game(seed=0), SPACES.blank(1), Verdict()
    actor, view = Actor(network), game.view(game.actor)
    with torch.no_grad():
        network.weights *= 1.5 * (torch.rand_like(network.weights) < 0.9)
        actor.refresh()
        expected = network(torch.tensor(view.observation("sparse"))[None])
        network.weights *= 2
    decide(actor.packed, view.record, observation[0], answer)
    assert observation[0].tolist() == view.observation("sparse").tolist()
    assert list(answer.legal[: answer.count]) == view.legal_actions()
    assert list(answer.logits[: answer.count]) == pytest.approx(expected[0][0, view.legal_actions()].tolist(), abs=0.02)
    assert answer.value == pytest.approx(expected[1].item(), abs=0.02)


@pytest.mark.parametrize(("own", "other"), [("sparse", "sparse_v2"), ("sparse_v2", "sparse")])
def test_observations_in_the_other_sparse_encoding_are_refused(tmp_path, own, other):
    Model.create(Spaces.current(own), "sparse", hidden=[64]).save(tmp_path / "model.safetensors")
    out = BatchEnv(2, encoding=other).reset()
    with pytest.raises(ValueError, match=f"reads the {own} encoding"):
        make_agent(tmp_path).probabilities(out.observation, out.action_mask)
