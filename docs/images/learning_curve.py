"""Draw a run's evaluations: `python docs/images/learning_curve.py PICTURE RUN...`."""

import sys

import matplotlib.pyplot as plt
from matplotlib.ticker import PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def draw(picture: str, *runs: str) -> None:
    """Each further run goes on from the end of the one before, at a dotted line."""
    figure, axes = plt.subplots(figsize=(8, 3.2), layout="constrained")
    start, curves = 0.0, dict[str, list[tuple[float, float]]]()
    for run in runs:
        events = EventAccumulator(run, size_guidance={"scalars": 0}).Reload()
        for tag in events.Tags()["scalars"]:
            if tag.startswith("win_rate/"):
                curves.setdefault(tag, []).extend((start + p.step / 1e6, p.value) for p in events.Scalars(tag))
        start += events.Scalars("train/loss")[-1].step / 1e6
        if run != runs[-1]:
            axes.axvline(start, color="grey", linestyle=":")
    for tag, points in curves.items():
        axes.plot(*zip(*points, strict=True), ".-", label=tag.replace("win_rate/", "against "))
    axes.set(xlabel="Samples (millions)", ylabel="Win rate", xlim=(0, None), ylim=(0, None))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    draw(*sys.argv[1:])
