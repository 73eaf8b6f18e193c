import math

import pytest
import torch

from citadels_agents.networks.listed_policy import PADDING_LOGIT, listed_policy


@pytest.mark.parametrize("kind", [torch.float32, torch.float64], ids=["compiled", "plain"])
def test_only_the_real_logits_count(kind):
    logits = torch.tensor([[math.log(3), 0, 50], [500, 500, 500], [7, 9, 9]], dtype=kind)
    log_probs, probs, entropy = listed_policy(logits, torch.tensor([2, 3, 1]))
    assert probs.flatten().tolist() == pytest.approx([3 / 4, 1 / 4, 0, 1 / 3, 1 / 3, 1 / 3, 1, 0, 0])
    assert log_probs[0].tolist() == pytest.approx([math.log(3 / 4), math.log(1 / 4), PADDING_LOGIT])
    assert entropy.tolist() == pytest.approx([math.log(4) - 3 / 4 * math.log(3), math.log(3), 0])


@pytest.mark.parametrize("second_order", [False, True])
def test_compiled_code_and_plain_torch_give_the_same_gradients(second_order):
    torch.manual_seed(0)
    logits, counts, slopes, found = torch.randn(50, 6), torch.randint(1, 7, (50,)), torch.randn(3, 50, 6), []
    for kind in (torch.float32, torch.float64):
        given = logits.to(kind, copy=True).requires_grad_()
        log_probs, probs, entropy = listed_policy(given, counts)
        loss = (torch.stack([log_probs, probs, entropy[:, None].expand(50, 6)]) * slopes).sum()
        (gradient,) = torch.autograd.grad(loss, given, create_graph=second_order)
        found.append(torch.autograd.grad(gradient.square().sum(), given)[0] if second_order else gradient)
    torch.testing.assert_close(found[0], found[1].float(), rtol=1e-4, atol=1e-4)
