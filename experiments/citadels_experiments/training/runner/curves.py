"""A run's evaluations so far. They are kept in its checkpoint, since a damaged TensorBoard file loses points unseen."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

from citadels_experiments.errors import users_mistake
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FILE, CHECKPOINT_FORMAT

WIN_RATE, NASH_CONV = "win_rate/", "exact/nash_conv"

Curves = dict[str, list[tuple[int, float]]]
"""By TensorBoard tag, the samples done and the value at each evaluation."""


def read_curves(folder: str | os.PathLike[str]) -> Curves:
    with users_mistake():
        return curves_in(CHECKPOINT_FORMAT.read(Path(folder, CHECKPOINT_FILE))[0], Path(folder))


def curves_in(header: Mapping[str, Any], folder: Path) -> Curves:
    """A checkpoint of version 1 has none, so they come from the events in its folder."""
    if "curves" in header:
        return {tag: [(samples, value) for samples, value in points] for tag, points in header["curves"].items()}
    events = EventAccumulator(str(folder), size_guidance={SCALARS: 0}).Reload()
    return {
        tag: sorted({e.step: round(e.value, 6) for e in events.Scalars(tag) if e.step <= header["samples"]}.items())
        for tag in sorted(events.Tags()[SCALARS])
        if tag.startswith(WIN_RATE)
    }
