"""Draw the evaluations of consecutive runs: `python docs/images/learning_curve.py PICTURE RUN [RUN ...]`."""

import sys

import matplotlib.pyplot as plt
from matplotlib.ticker import PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

OPPONENTS = {"greedy": "C0", "heuristic": "C1"}
HEURISTIC_TUNED_AT = 40.5  # million samples into the shipped network's first stage


def draw(picture: str, *runs: str) -> None:
    figure, axes = plt.subplots(figsize=(8, 3.6), layout="constrained")

    def mark(samples: float, label: str, height: float) -> None:
        axes.axvline(samples, color="grey", linestyle=":")
        axes.text(samples + 0.7, height, label)

    start = 0.0
    for stage, run in enumerate(runs, 1):
        events = EventAccumulator(run, size_guidance={"scalars": 0}).Reload()
        for opponent, colour in OPPONENTS.items():
            points = [(start + point.step / 1e6, point.value) for point in events.Scalars(f"win_rate/{opponent}")]
            axes.plot(*zip(*points, strict=True), ".-", color=colour, label=None if start else f"against {opponent}")
        mark(start, f"stage {stage}", 0.92)
        start += events.Scalars("train/loss")[-1].step / 1e6
    mark(HEURISTIC_TUNED_AT, "tuned\nheuristic", 0.05)
    axes.set(xlabel="Samples (millions)", ylabel="Win rate", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    draw(*sys.argv[1:])
