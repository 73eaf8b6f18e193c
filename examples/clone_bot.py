"""Clone a bot from a dataset of its choices, with plain torch, and save the clone as a bot.

citadels tournament examples/clone_games.yaml --out runs/games
citadels dataset runs/games --bot heuristic --out runs/games.parquet
python examples/clone_bot.py runs/games.parquet --out runs/clone
citadels tournament runs/clone/tournament.yaml --out runs/clone/tournament
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import torch
from torch.nn import functional

from citadels_agents.ppo import Model, Spaces
from citadels_experiments.dataset import open_dataset

BATCH = 256


def batches(file: pq.ParquetFile, rng: np.random.Generator) -> Iterator[dict[str, torch.Tensor]]:
    """One pass in a random order, with one row group in memory at a time."""
    names = [
        name for name in ("observation", "action_mask", "action", "won", "policy") if name in file.schema_arrow.names
    ]
    for group in rng.permutation(file.num_row_groups):
        table, columns = file.read_row_group(group, names), {}
        for name in names:
            column = table[name].combine_chunks()
            values = (
                np.array(column) if name in ("action", "won") else np.array(column.flatten()).reshape(len(table), -1)
            )
            columns[name] = torch.from_numpy(values)
        for rows in torch.from_numpy(rng.permutation(len(table))).split(BATCH):
            yield {name: values[rows] for name, values in columns.items()}


def clone(file: pq.ParquetFile, about: dict, epochs: int, seed: int) -> Model:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = "sparse" if about["encoding"].startswith("sparse") else "mlp"
    model = Model.create(Spaces.current(about["encoding"], **about["game"]), network, hidden=[128, 128])
    optimiser = torch.optim.Adam(model.network.parameters(), 0.003, fused=True)
    steps = epochs * -(-file.metadata.num_rows // BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for epoch in range(epochs):
        agreed = 0
        for batch in batches(file, rng):
            logits, values = model.network(batch["observation"])
            logits = logits.masked_fill(batch["action_mask"] == 0, -1e9)
            target = functional.one_hot(batch["action"].long(), logits.shape[1]).float()
            if "policy" in batch:  # a search's policy says more than its move, in the rows that have one
                target = torch.where(batch["policy"].isnan(), target, batch["policy"])
            loss = functional.cross_entropy(logits, target) + functional.mse_loss(values, batch["won"].float())
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            agreed += int((logits.argmax(1) == target.argmax(1)).sum())
        print(f"Epoch {epoch + 1}: the clone made the same choice in {agreed / file.metadata.num_rows:.1%} of the rows")
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/clone"))
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    file = open_dataset(arguments.dataset)
    about = json.loads(file.schema_arrow.metadata[b"citadels"])
    clone(file, about, arguments.epochs, arguments.seed).save(arguments.out / "model.safetensors")
    agents = {"clone": {"type": "ppo", "checkpoint": "model.safetensors"}, "greedy": "greedy"}
    test = {"seed": 2, "games": 4000, "game": about["game"], "agents": agents, "challenger": "clone"}
    (arguments.out / "tournament.yaml").write_text(json.dumps(test, indent=1))
    print(f"The clone is {arguments.out / 'model.safetensors'}")


if __name__ == "__main__":
    main()
