"""Breaking into a run between its updates, and reading what it saved."""

from citadels_experiments.training import Trainer
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from tests.experiments.training.tiny import TINY


class Killed(BaseException):
    pass


def kill():
    raise Killed


def before_update(patch, number, event):
    update = Trainer.update

    def eventful_update(trainer):
        if trainer.updates + 1 == number and trainer.config.rollout == TINY["rollout"]:  # not in a rehearsal
            event()
        return update(trainer)

    patch.setattr(Trainer, "update", eventful_update)


def stored(folder):
    return CHECKPOINT_FORMAT.read(folder / "checkpoint.safetensors")
