"""The table of results: one row per seat and game, made from whole arrays of outcomes at once."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from citadels_env import SCORE_PARTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_experiments.referee.jobs import Played
from citadels_experiments.tournament.schedule import Ints, Matchup

FAULT_KINDS = ["raised", "timeout", "illegal", "crashed"]


def make_rows(
    matchup: Matchup, deals: Ints, seatings: Ints, outcomes: np.ndarray, played: Sequence[Played]
) -> pa.Table:
    """`outcomes` has a record for each game of `deals`; `played` adds moves and faults for those the referee ran."""
    games, players = seatings.shape
    first = matchup.first_game + int(deals[0]) * matchup.rotations

    def by_game(values: np.ndarray, dtype: type) -> np.ndarray:
        return np.repeat(values.astype(dtype), players)

    def by_seat(values: np.ndarray, dtype: type) -> np.ndarray:
        return values[:, :players].astype(dtype).ravel()

    fault = np.full((games, players), -1, np.int8)
    actions: list[list[int] | None] = [None] * (games * players if played else 0)
    for game in played:
        actions[(game.number - first) * players] = game.actions
        for seat, _, error in game.faults:
            fault[game.number - first, seat] = FAULT_KINDS.index(error.kind)
    place = outcomes["place"][:, :players]
    if (fault >= 0).any():  # forfeited seats go behind all the others
        place = (place + players * (fault >= 0)).argsort(axis=1).argsort(axis=1)
    seat_numbers = np.tile(np.arange(players, dtype=np.int8), games)
    in_cast = np.where(outcomes["cast"] < len(CHARACTER_NAMES), np.int64(1) << outcomes["cast"].astype(np.int64), 0)
    columns = {
        "game": by_game(first + np.arange(games), np.int64),
        "matchup": np.full(games * players, matchup.index, np.int16),
        "deal": by_game(np.repeat(deals, matchup.rotations), np.int32),
        "seed": by_game(np.repeat(matchup.seeds(deals), matchup.rotations), np.int64),
        "players": np.full(games * players, players, np.int8),
        "seat": seat_numbers,
        "turn_order": (seat_numbers - by_game(outcomes["first_crown"], np.int8)) % players,
        "bot": pa.DictionaryArray.from_arrays(by_seat(seatings, np.int32), list(matchup.bots)),
        "won": by_seat((place == 0) & (fault < 0), bool),
        "place": by_seat(place, np.int8),
        "score": by_seat(outcomes["score"], np.int32),
        **{f"points_{part}": by_seat(outcomes["points"][..., i], np.int32) for i, part in enumerate(SCORE_PARTS)},
        "builds": by_seat(outcomes["builds"], np.int16),
        "rounds": by_game(outcomes["rounds"], np.int32),
        "truncated": by_game(outcomes["truncated"], bool),
        "fault": pa.DictionaryArray.from_arrays(pa.array(fault.ravel(), mask=fault.ravel() < 0), FAULT_KINDS),
        "cast_mask": by_game(in_cast.sum(axis=1), np.int64),
        "uniques_mask": by_game(outcomes["uniques"], np.int64),
        **{f"picks_{name}": picks for name, picks in zip(CHARACTER_NAMES, _picks(outcomes, players), strict=True)},
    }
    built = unpack_bits(by_seat(outcomes["built"], np.int64), len(DISTRICT_NAMES))
    columns |= {f"built_{name}": flags for name, flags in zip(DISTRICT_NAMES, built, strict=True)}
    moves = pa.list_(pa.int16())
    columns["actions"] = pa.array(actions, moves) if played else pa.nulls(games * players, moves)
    return pa.table(columns)


def unpack_bits(masks: Ints, count: int) -> NDArray[np.bool_]:
    """[bit, mask]"""
    octets = np.ascontiguousarray(masks.astype("<i8").view(np.uint8).reshape(-1, 8).T)
    return np.stack([octets[bit // 8] & (1 << bit % 8) != 0 for bit in range(count)])


def _picks(outcomes: np.ndarray, players: int) -> NDArray[np.int16]:
    """[character, row], from the outcomes' counts by rank."""
    picks = np.zeros((len(CHARACTER_NAMES) + 1, len(outcomes), players), np.int16)  # the extra row is "no rank 9"
    games = np.arange(len(outcomes))
    for rank, characters in enumerate(outcomes["cast"].T):
        picks[characters, games] = outcomes["picks"][:, :players, rank]
    return picks[:-1].reshape(len(CHARACTER_NAMES), -1)
