"""Reduce rows to sums of a fixed size, so that a tournament's memory does not grow with its length."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from citadels_env import SCORE_PARTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_env.loop_api import ALL_BASICS
from citadels_experiments.stats.ratings import GROUPS
from citadels_experiments.stats.ratios import Floats, RatioSums
from citadels_experiments.tournament.rows import unpack_bits
from citadels_experiments.tournament.schedule import Ints, Matchup


class MatchupSums:
    """The sums for some whole deals of one matchup. Bots are indexed as in the matchup."""

    def __init__(self, matchup: Matchup, table: pa.Table) -> None:
        rows = _Rows(matchup, table)
        seats, wins = rows.per_bot(None), rows.per_bot(rows["won"])
        strata = (rows.deals % matchup.cycle, matchup.cycle)
        ahead = rows.ahead()
        picks = np.stack([rows[f"picks_{name}"] for name in CHARACTER_NAMES])
        built = np.stack([rows[f"built_{name}"] for name in DISTRICT_NAMES])
        picked, builders = rows.per_deal(picks), rows.per_deal(built)
        in_cast = unpack_bits(rows.of_deal("cast_mask"), len(CHARACTER_NAMES)).T
        in_deck = unpack_bits(rows.of_deal("uniques_mask") | ALL_BASICS, len(DISTRICT_NAMES)).T
        by_turn = np.arange(matchup.players)[:, None] == rows["turn_order"]
        winners = np.flatnonzero(rows["won"])
        self.ratios = {
            "wins": RatioSums(wins, seats, *strata),
            "score": RatioSums(rows.per_bot(rows["score"]), seats, *strata),
            "ahead": RatioSums(ahead, ahead + ahead.transpose(0, 2, 1)),
            "turn_order": RatioSums(rows.per_deal(by_turn & rows["won"]), matchup.rotations),
            "picks": RatioSums(picked, in_cast * rows.per_deal(rows["rounds"][None])),
            "pick_wins": RatioSums(rows.per_deal(picks, winners), picked),
            "builds": RatioSums(builders, in_deck * rows.per_block),
            "build_wins": RatioSums(rows.per_deal(built, winners), builders),
        }
        grouped = np.zeros((GROUPS, *ahead.shape[1:]))
        np.add.at(grouped, rows.deals % GROUPS, ahead)
        one_hot = (rows.bot[:, None] == np.arange(len(matchup.bots))).astype(np.float32)
        self.sums: dict[str, Any] = {
            "games": len(table) // matchup.players,
            "truncated": int(rows["truncated"].sum()) // matchup.players,
            "games_of_bot": np.minimum(seats, matchup.rotations).sum(axis=0),
            "ahead": grouped,  # [group of deals, bot, bot]
            "points": np.stack([rows.bot_totals(rows[f"points_{part}"]) for part in SCORE_PARTS], axis=1),
            "forfeits": rows.bot_totals(table["fault"].is_valid().to_numpy()),
            "picks_of_bot": _exact_product(picks, one_hot).T,  # [bot, character]
            "rounds_of_bot": rows.per_bot(rows["rounds"]).T @ in_cast,  # [bot, character] while in the cast
            "scores": _counts(rows["score"].astype(np.int64) * len(matchup.bots) + rows.bot),  # see `scores`
            "rounds": _counts(rows["rounds"][:: matchup.players]),
        }
        # The earliest game with the highest value of each, as (value, -game).
        notable = {"The highest score": rows["score"], "The shortest game": -rows["rounds"]}
        self.records = {name: (int(v.max()), -int(rows["game"][v.argmax()])) for name, v in notable.items()}
        self.differences: Floats = np.zeros(0)  # by deal, for the sequential test; not accumulated
        if matchup.duel:
            a, b = matchup.duel
            self.differences = wins[:, a] / seats[:, a] - wins[:, b] / seats[:, b]

    def __iadd__(self, other: "MatchupSums") -> "MatchupSums":
        for name in self.ratios:
            self.ratios[name] += other.ratios[name]
        for name in self.sums:
            self.sums[name] += other.sums[name]
        self.records = {name: max(record, other.records[name]) for name, record in self.records.items()}
        return self

    def scores(self, bot: int) -> Counter[int]:
        """How often the bot made each score."""
        bots = len(self.sums["forfeits"])
        return Counter({key // bots: count for key, count in self.sums["scores"].items() if key % bots == bot})


class _Rows:
    """A table's columns as arrays. Its rows run by deal, then game, then seat."""

    def __init__(self, matchup: Matchup, table: pa.Table) -> None:
        self.table, self.players, self.bots = table, matchup.players, len(matchup.bots)
        self.per_block = matchup.players * matchup.rotations
        self.deals = self.of_deal("deal")
        names = table["bot"].combine_chunks()
        self.bot = np.array([matchup.bots.index(name) for name in names.dictionary.to_pylist()])[names.indices]
        self.block = np.arange(len(table)) // self.per_block

    def __getitem__(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()

    def of_deal(self, name: str) -> np.ndarray:
        return self[name][:: self.per_block]

    def bot_totals(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.bot, values, self.bots)

    def per_bot(self, values: np.ndarray | None) -> np.ndarray:
        """[deal, bot] sums of a column, or counts of rows."""
        return np.bincount(self.block * self.bots + self.bot, values, len(self.deals) * self.bots).reshape(
            -1, self.bots
        )

    def per_deal(self, values: np.ndarray, only: Ints | None = None) -> np.ndarray:
        """[deal, item] sums of [item, row] values, over all rows or `only` some."""
        if only is None:
            return np.einsum("idr->di", values.reshape(len(values), -1, self.per_block), dtype=np.int32)
        running = np.zeros((len(values), len(only) + 1), np.int32)
        np.cumsum(values.take(only, axis=1), axis=1, out=running[:, 1:])
        return np.diff(running[:, np.searchsorted(self.block[only], np.arange(len(self.deals) + 1))], axis=1).T

    def ahead(self) -> np.ndarray:
        """[deal, bot, other bot] how often a seat of the first finished ahead of a seat of the second."""
        ranked = np.empty((len(self.bot) // self.players, self.players), np.int64)
        ranked[np.arange(len(self.bot)) // self.players, self["place"]] = self.bot
        better, worse = np.triu_indices(self.players, 1)
        cells = (self.block[:: self.players, None] * self.bots + ranked[:, better]) * self.bots + ranked[:, worse]
        counts = np.bincount(cells.ravel(), minlength=len(self.deals) * self.bots**2)
        return counts.reshape(-1, self.bots, self.bots) * ~np.eye(self.bots, dtype=bool)


def _exact_product(counts: np.ndarray, flags: np.ndarray, rows: int = 512) -> Floats:
    """counts @ flags, in pieces whose sums single precision holds exactly."""
    pieces = (counts[:, at : at + rows].astype(np.float32) @ flags[at : at + rows] for at in range(0, len(flags), rows))
    return np.sum(list(pieces), axis=0, dtype=float)


def _counts(values: np.ndarray) -> Counter[int]:
    counts = np.bincount(values)
    return Counter({int(value): int(counts[value]) for value in np.flatnonzero(counts)})
