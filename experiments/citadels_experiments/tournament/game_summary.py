"""What summary.json says of the game itself, whoever played it: its length, scores, seats and cards."""

from collections import Counter
from typing import Any

import numpy as np

from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_experiments.config_files.sweeps import sweep_label
from citadels_experiments.stats.pairing import difference
from citadels_experiments.stats.ratios import Interval
from citadels_experiments.tournament.pooling import Parts, counts, entry, groups, histogram, nonzero, totals
from citadels_experiments.tournament.tally import GAME_MEANS

# For each kind of card: its names, then the tallies of its uses and their wins, and what the rate of use is called.
_CARDS = {
    "characters": (CHARACTER_NAMES, "picks", "pick_wins", "pick_rate"),
    "districts": (DISTRICT_NAMES, "builds", "build_wins", "build_rate"),
}


def game_figures(parts: Parts) -> dict[str, Any]:
    """Over the whole tournament and, if it sweeps the game, for each setting."""
    sizes = sorted({matchup.players for matchup, _ in parts})
    settings = [[part for part in parts if part[0].setting == number] for number in range(parts[-1][0].setting + 1)]
    return {
        "table_sizes": [_table([part for part in parts if part[0].players == players]) for players in sizes],
        **{kind: _cards(kind, parts) for kind in _CARDS},
        "settings": [_setting(setting, settings[0]) for setting in settings] if len(settings) > 1 else [],
    }


def _table(parts: Parts) -> dict[str, Any]:
    players, rate = parts[0][0].players, totals("turn_order", parts).rate()
    return {
        "players": players,
        "win_rate_by_turn_order": [entry(rate, place) for place in range(players)],
        "round_counts": histogram(sum((tally.sums["rounds"] for _, tally in parts), Counter())),
    }


def _cards(kind: str, parts: Parts) -> dict[str, Any]:
    """For each card that was in play: how often it was used, and how often by the eventual winner."""
    names, use_key, win_key, use_rate = _CARDS[kind]
    uses = totals(use_key, parts)
    rates, win_rates = uses.rate(), totals(win_key, parts).rate()
    fair_share = np.sum([tally.ratios[use_key].ratio.totals().y / matchup.players for matchup, tally in parts], axis=0)
    return {
        names[card]: {
            use_key: int(uses.y[card]),
            use_rate: entry(rates, card),
            "win_rate": entry(win_rates, card),
            "par": round(fair_share[card] / uses.y[card], 6) if uses.y[card] else None,
        }
        for card in nonzero(uses.x)
    }


def _setting(parts: Parts, first: Parts) -> dict[str, Any]:
    means, swept = totals("game", parts).mean(), parts[0][0].swept
    return {
        "label": sweep_label(swept),
        "swept": swept,
        **counts(parts),
        **{name: entry(means, index) for index, name in enumerate(GAME_MEANS)},
        **_table(parts),
        **{kind: _cards(kind, parts) for kind in _CARDS},
        "change": {} if parts is first else _change(parts, first),
    }


def _change(parts: Parts, first: Parts) -> dict[str, Any]:
    """A setting's figures less those of the first, deal by deal. Win rates are compared only at one size of table."""

    def changed(key: str) -> Interval:
        return difference(groups(key, parts), groups(key, first), rates=key != "game")

    means = changed("game")
    found: dict[str, Any] = {name: entry(means, index) for index, name in enumerate(GAME_MEANS)}
    if (players := parts[0][0].players) == first[0][0].players:
        seats = changed("turn_order")
        found["win_rate_by_turn_order"] = [entry(seats, place) for place in range(players)]
        for kind, (names, use_key, win_key, use_rate) in _CARDS.items():
            uses, wins = changed(use_key), changed(win_key)
            cards = {name: {use_rate: entry(uses, n), "win_rate": entry(wins, n)} for n, name in enumerate(names)}
            found[kind] = {name: card for name, card in cards.items() if card[use_rate]["value"] is not None}
    return found
