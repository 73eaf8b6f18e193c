"""On a small variant, how far a run's policy is from equilibrium."""

import numpy as np
import torch

from citadels_agents.networks.outputs import run_network
from citadels_experiments.solving import is_small, network_nash_conv
from citadels_experiments.training.trainer import Trainer


def can_be_exact(trainer: Trainer) -> bool:
    """A recurrent network would have to be led up to each decision alone, which is too slow to do during a run."""
    first, *others = trainer.config.table_options()
    return not trainer.policy.memory_size and all(other == first for other in others) and is_small(first)


def nash_conv_of(trainer: Trainer) -> float:
    policy, table = trainer.policy, trainer.config.table_options()[0]

    def probabilities(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            logits = run_network(policy.network, policy.tensor(observations), None).logits
            return logits.masked_fill(policy.tensor(masks == 0), -torch.inf).log_softmax(dim=1).exp().cpu().numpy()

    return network_nash_conv(probabilities, trainer.config.encoding, table)
