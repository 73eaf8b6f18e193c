"""Breaking into a run between its updates, and reading what it saved."""

from citadels_experiments.training import Trainer
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT


class Killed(BaseException):
    pass


def kill():
    raise Killed


def before_update(patch, number, event):
    update = Trainer.update

    def eventful_update(trainer):
        if trainer.updates + 1 == number:
            event()
        return update(trainer)

    patch.setattr(Trainer, "update", eventful_update)


def stored(folder):
    return CHECKPOINT_FORMAT.read(folder / "checkpoint.safetensors")
