"""A tournament's games as a table to learn from: one row for each real choice. See docs/datasets.md."""

from citadels_experiments.dataset.files import open_dataset
from citadels_experiments.dataset.writing import write_dataset

__all__ = ["open_dataset", "write_dataset"]
