import pytest
import torch
from torch import nn

from citadels_agents.networks.adam import FusedAdam, clipped_step
from citadels_agents.networks.cpu_threads import kernel_threads


def weights_of(kind=torch.float32):
    generator = torch.Generator().manual_seed(0)
    return [nn.Parameter(torch.randn(shape, generator=generator).to(kind)) for shape in ((300_001,), (3, 5), (), (2,))]


def take_steps(optimiser, steps, max_norm=1.0):
    """The last weight never has a gradient. Returns the gradients' lengths."""
    weights, norms = optimiser.param_groups[0]["params"], []
    for step in steps:
        optimiser.zero_grad()
        sum((each - step).square().sum() for each in weights[:-1]).backward()
        norms.append(float(clipped_step(optimiser, max_norm)))
    return norms


@pytest.mark.parametrize(("max_norm", "kind"), [(1.0, torch.float32), (1e9, torch.float32), (1.0, torch.float64)])
def test_it_steps_as_torch_does(max_norm, kind):
    ours, theirs = weights_of(kind), weights_of(kind)
    norms = take_steps(FusedAdam(ours, lr=0.1, eps=1e-5), range(4), max_norm)
    expected = take_steps(torch.optim.Adam(theirs, lr=0.1, eps=1e-5), range(4), max_norm)
    assert norms == pytest.approx(expected, rel=1e-4)
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)


def test_it_goes_on_from_the_state_of_torchs_adam():
    ours, theirs = weights_of(), weights_of()
    take_steps(torch.optim.Adam(theirs, lr=0.1), range(4))
    take_steps(first := torch.optim.Adam(ours, lr=0.1), range(2))
    (second := FusedAdam(ours)).load_state_dict(first.state_dict())
    take_steps(second, range(2, 4))
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)


def test_threads_change_no_bit():
    alone, shared = weights_of(), weights_of()
    take_steps(FusedAdam(alone), range(2))
    with kernel_threads(2):
        take_steps(FusedAdam(shared), range(2))
    assert all(map(torch.equal, alone, shared))
