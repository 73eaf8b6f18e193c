"""Reduce rows to sums of a fixed size, so that a tournament's memory does not grow with its length."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from citadels_env import SCORE_PARTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_env.loop_api import ALL_BASICS
from citadels_experiments.stats.pairing import FINE_GROUPS, DealSums
from citadels_experiments.stats.ratings import GROUPS
from citadels_experiments.stats.ratios import Floats
from citadels_experiments.tournament.rows import unpack_bits
from citadels_experiments.tournament.schedule import Ints, Matchup

GAME_MEANS = ("rounds", "score", "winning_score")  # the entries of the ratio "game"


class MatchupSums:
    """The sums for some whole deals of one matchup. Bots are indexed as in the matchup."""

    def __init__(self, matchup: Matchup, table: pa.Table) -> None:
        rows = _Rows(matchup, table)
        seats, wins = rows.per_bot(None), rows.per_bot(rows["won"])
        ahead = rows.ahead()
        picks = np.stack([rows[f"picks_{name}"] for name in CHARACTER_NAMES])
        built = np.stack([rows[f"built_{name}"] for name in DISTRICT_NAMES])
        picked, builders = rows.per_deal(picks), rows.per_deal(built)
        in_cast = unpack_bits(rows.of_deal("cast_mask"), len(CHARACTER_NAMES)).T
        in_deck = unpack_bits(rows.of_deal("uniques_mask") | ALL_BASICS, len(DISTRICT_NAMES)).T
        by_turn = np.arange(matchup.players)[:, None] == rows["turn_order"]
        winners = np.flatnonzero(rows["won"])
        best = rows["score"].reshape(len(rows.deals), matchup.rotations, -1).max(axis=2).sum(axis=1)
        game = np.column_stack([rows.per_deal(np.stack([rows["rounds"], rows["score"]])), best])
        fine, coarse = (rows.deals, FINE_GROUPS), (rows.deals, GROUPS)  # fewer groups for ratios with many entries
        self.ratios = {
            "wins": DealSums(wins, seats, *fine, matchup.cycle),
            "score": DealSums(rows.per_bot(rows["score"]), seats, *fine, matchup.cycle),
            "game": DealSums(game, [rows.per_block, rows.per_block, matchup.rotations], *fine, matchup.cycle),
            "turn_order": DealSums(rows.per_deal(by_turn & rows["won"]), matchup.rotations, *fine),
            "ahead": DealSums(ahead, ahead + ahead.transpose(0, 2, 1), *coarse),
            "picks": DealSums(picked, in_cast * rows.per_deal(rows["rounds"][None]), *coarse),
            "pick_wins": DealSums(rows.per_deal(picks, winners), picked, *coarse),
            "builds": DealSums(builders, in_deck * rows.per_block, *coarse),
            "build_wins": DealSums(rows.per_deal(built, winners), builders, *coarse),
        }
        one_hot = (rows.bot[:, None] == np.arange(len(matchup.bots))).astype(np.float32)
        self.sums: dict[str, Any] = {
            "games": len(table) // matchup.players,
            "truncated": int(rows["truncated"].sum()) // matchup.players,
            "games_of_bot": np.minimum(seats, matchup.rotations).sum(axis=0),
            "fair_share": seats.sum(axis=0) / matchup.players,  # the wins that equal bots would get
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
        # [deal, bot] for the sequential test; not accumulated
        self.win_rates: Floats = wins / seats if matchup.duel else np.zeros(0)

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
