"""Draw a run's evaluations: `python docs/images/learning_curve.py runs/ppo_general docs/images/learning_curve.png`."""

import sys

import matplotlib.pyplot as plt
from matplotlib.ticker import PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def draw(run: str, picture: str) -> None:
    events = EventAccumulator(run, size_guidance={"scalars": 0}).Reload()
    figure, axes = plt.subplots(figsize=(7, 3.4), layout="constrained")
    for tag in sorted(tag for tag in events.Tags()["scalars"] if tag.startswith("win_rate/")):
        points = events.Scalars(tag)
        label = f"against {tag.removeprefix('win_rate/')}"
        axes.plot([point.step / 1e6 for point in points], [point.value for point in points], ".-", label=label)
    axes.set(xlabel="Samples (millions)", ylabel="Win rate", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    draw(*sys.argv[1:])
