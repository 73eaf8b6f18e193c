"""`train`: a config into a folder. The rest of `training` is a library, and knows nothing of this."""

from citadels_experiments.training.runner.curves import read_curves
from citadels_experiments.training.runner.opening import open_opponent, open_trainer
from citadels_experiments.training.runner.run import train, train_in

__all__ = ["open_opponent", "open_trainer", "read_curves", "train", "train_in"]
