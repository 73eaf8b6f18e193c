"""Self-play PPO. `train` runs a config into a folder; `Trainer` and `Collector` are its parts, usable on their own."""

from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.evaluation import evaluate
from citadels_experiments.training.own_loss import Minibatch
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.rollouts import Collector, Rollout
from citadels_experiments.training.runner import train
from citadels_experiments.training.seating import Seating
from citadels_experiments.training.trainer import Trainer

__all__ = ["Collector", "Minibatch", "Policy", "Rollout", "Seating", "TrainConfig", "Trainer", "evaluate", "train"]
