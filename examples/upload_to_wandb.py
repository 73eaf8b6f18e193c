"""Copy a training run's curves and config to Weights & Biases: `python examples/upload_to_wandb.py runs/quick`."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import wandb
from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

folder = Path(sys.argv[1])
logs = EventAccumulator(str(folder), size_guidance={SCALARS: 0}).Reload()  # 0 keeps every point
by_step: dict[int, dict[str, float]] = defaultdict(dict)
for tag in logs.Tags()[SCALARS]:
    for point in logs.Scalars(tag):
        by_step[point.step][tag] = point.value

config = json.loads((folder / "run.json").read_bytes())["identity"]
with wandb.init(project="citadels", name=folder.name, config=config) as run:
    for step in sorted(by_step):
        run.log(by_step[step], step=step)
