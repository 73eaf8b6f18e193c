"""A study of a few tiny runs."""

from types import SimpleNamespace

from citadels_experiments.study import tasks
from tests.experiments.training.tiny import TINY

STUDY = {
    "train": TINY | {"game": {"max_rounds": 3}, "evaluation": {"games": 8, "every": 500}},
    "sweep": {"gae_lambda": [0.7, 0.85]},
    "seeds": [1, 2, 3],
    "opponents": ["random", "greedy"],
    "games": 60,
}


def train_here(patch):
    """Runs train in the test's own process, which spares the seconds that starting one takes."""
    here = SimpleNamespace(call=lambda function, *arguments, reuse: function(*arguments))
    patch.setattr(tasks, "referees_of", lambda run: here)


def models(folder):
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in folder.glob("runs/*/*/model.safetensors")}
