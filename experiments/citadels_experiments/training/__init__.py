"""Training by self-play. `train` runs a config into a folder; the other names are a library, usable on its own."""

from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.algorithms.mmd import MMD
from citadels_experiments.training.algorithms.ppo import PPO
from citadels_experiments.training.algorithms.rnad import RNaD
from citadels_experiments.training.collector import Collector
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.evaluation import evaluate
from citadels_experiments.training.minibatches import Minibatch
from citadels_experiments.training.policy import Policy, kl_divergence
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.runner import train
from citadels_experiments.training.seating import Seating
from citadels_experiments.training.trainer import Trainer

__all__ = [
    "MMD",
    "PPO",
    "Algorithm",
    "Collector",
    "Minibatch",
    "Policy",
    "RNaD",
    "Rollout",
    "Seating",
    "TrainConfig",
    "Trainer",
    "evaluate",
    "kl_divergence",
    "train",
]
