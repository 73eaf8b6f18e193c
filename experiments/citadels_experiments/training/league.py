"""Who the learner plays against: itself, its past selves and fixed agents, each in a share of the rows."""

import copy
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from torch import nn

from citadels_agents.networks.model import load_weights, weights_of
from citadels_experiments.errors import UserError
from citadels_experiments.training.config import PAST, SELF, TrainConfig
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.seating import Seating
from citadels_experiments.training.snapshots import nested, section


def split_rows(shares: Mapping[str, float], rows: int) -> dict[str, int]:
    """Whole numbers of rows, in proportion to the shares, that add up to `rows`."""
    cumulative = np.cumsum([0, *shares.values()])
    return dict(zip(shares, np.diff(np.round(cumulative / cumulative[-1] * rows).astype(int)).tolist(), strict=True))


class League:
    """The seatings of a run, and the pool of snapshots that its `past` opponent is drawn from."""

    def __init__(self, config: TrainConfig, network: nn.Module, bots: Mapping[str, Any]) -> None:
        self._network = network
        self.past = Policy(copy.deepcopy(network).eval()) if PAST in config.opponents() else None
        self._pool: deque[dict[str, np.ndarray]] = deque(maxlen=config.snapshots.keep)
        self.remember()

        tables = config.table_options()
        self.seatings: list[Seating] = []
        self.names: list[str] = []  # each row's opponent
        for name, rows in split_rows(config.opponents(), config.envs).items():
            if rows < len(tables):
                raise UserError(
                    f"envs: {config.envs} leaves {rows} for the opponent {name!r}, which needs one for each of the "
                    f"{len(tables)} tables; raise envs or its share of the league"
                )
            if name == SELF:
                self.seatings += [Seating(tables[row % len(tables)]) for row in range(rows)]
            else:
                self.seatings += Seating.against(self.past if name == PAST else bots[name], tables, rows)
            self.names += [name] * rows

    def remember(self) -> None:
        """Add the network as it is now to the pool, in place of the oldest snapshot if the pool is full."""
        if self.past is not None:
            self._pool.append(weights_of(self._network))

    def draw_past(self, rng: np.random.Generator) -> None:
        """Choose the snapshot that plays as `past` during the next rollout."""
        if self.past is not None:
            load_weights(self.past.network, self._pool[rng.integers(len(self._pool))])

    def snapshot(self) -> dict[str, np.ndarray]:
        return nested({str(age): weights for age, weights in enumerate(self._pool)})

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        count = len({name.partition(".")[0] for name in snapshot})
        self._pool.clear()
        self._pool.extend(section(snapshot, str(age)) for age in range(count))
