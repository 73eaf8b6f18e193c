"""Turn the matchups' tallies into the plain data of summary.json."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_env import SCORE_PARTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_experiments.stats.populations import alpha_rank_interval, clear_wins, cycles
from citadels_experiments.stats.ratings import GROUPS, ratings
from citadels_experiments.stats.ratios import Interval, Totals, Z
from citadels_experiments.stats.sequential import SequentialTest
from citadels_experiments.tournament.findings import Findings
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.tally import MatchupSums

SUMMARY_VERSION = 1
_MAX_CYCLES_LISTED = 20


def summarise(findings: Findings) -> dict[str, Any]:
    plan = findings.plan
    names = list(plan.bots)
    parts = [(matchup, findings.tallies[matchup.index]) for matchup in plan.matchups]
    agents = _standings(names, parts)
    _add_details(agents, names, parts)
    sizes = {
        players: [p for p in parts if p[0].players == players] for players in sorted({m.players for m, _ in parts})
    }
    return {
        "version": SUMMARY_VERSION,
        "title": plan.config.title,
        **_counts(parts),
        "agents": agents,
        "head_to_head": _head_to_head(names, parts),
        **(_cross_play(names, parts) if plan.config.cross_play else {}),
        "matchups": [_matchup(matchup, tally, findings.tests.get(matchup.index)) for matchup, tally in parts],
        "table_sizes": [_table_size(players, group) for players, group in sizes.items()],
        "characters": _cards(CHARACTER_NAMES, "pick_rate", "picks", "pick_wins", parts),
        "districts": _cards(DISTRICT_NAMES, "build_rate", "builds", "build_wins", parts),
        "faults": findings.faults,
        "bots": {
            name: {
                "type": bot.full_type,
                "params": bot.params,
                **({"network": net} if (net := plan.networks.get(name)) else {}),
            }
            for name, bot in plan.bots.items()
        },
        "config": plan.resolved_config(),
        "provenance": findings.provenances[0],
        "other_provenances": findings.provenances[1:],
    }


Parts = Sequence[tuple[Matchup, MatchupSums]]


def _counts(parts: Parts) -> dict[str, int]:
    return {
        "games": sum(tally.sums["games"] for _, tally in parts),
        "deals": sum(tally.sums["games"] // matchup.rotations for matchup, tally in parts),
        "truncated": sum(tally.sums["truncated"] for _, tally in parts),
        "forfeits": int(sum(tally.sums["forfeits"].sum() for _, tally in parts)),
    }


def _indices(names: Sequence[str], matchup: Matchup) -> list[int]:
    return [names.index(name) for name in matchup.bots]


def _nonzero(values: np.ndarray) -> list[int]:
    return np.flatnonzero(values).tolist()


def _pooled(key: str, names: Sequence[str], parts: Parts) -> np.ndarray:
    """A [bot, ...] sum over all matchups."""
    total = np.zeros((len(names), *parts[0][1].sums[key].shape[1:]))
    for matchup, tally in parts:
        total[_indices(names, matchup)] += tally.sums[key]
    return total


def _standings(names: Sequence[str], parts: Parts) -> dict[str, dict[str, Any]]:
    wins, score, fair_share = Totals.zeros(len(names)), Totals.zeros(len(names)), np.zeros(len(names))
    for matchup, tally in parts:
        where, totals = _indices(names, matchup), tally.ratios["wins"].totals()
        wins.add(totals, where)
        score.add(tally.ratios["score"].totals(), where)
        fair_share[where] += totals.x / matchup.players
    games, forfeits = _pooled("games_of_bot", names, parts), _pooled("forfeits", names, parts)
    rate, mean = wins.rate(ceiling=games / wins.x), score.mean()
    return {
        name: {
            "games": int(games[bot]),
            "seats": int(wins.x[bot]),
            "wins": int(wins.y[bot]),
            "win_rate": float(rate.value[bot]),
            "ci_low": float(rate.low[bot]),
            "ci_high": float(rate.high[bot]),
            "par": round(fair_share[bot] / wins.x[bot], 12),
            "score": _estimate(mean, bot),
            "forfeits": int(forfeits[bot]),
        }
        for bot, name in enumerate(names)
    }


def _add_details(agents: dict[str, dict[str, Any]], names: Sequence[str], parts: Parts) -> None:
    ahead = np.zeros((GROUPS, len(names), len(names)))
    scores: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for matchup, tally in parts:
        where = _indices(names, matchup)
        ahead[np.ix_(range(GROUPS), where, where)] += tally.sums["ahead"]
        for bot, name in enumerate(matchup.bots):
            scores[name] += tally.scores(bot)
    rating = ratings(ahead)
    points, picks, rounds = (_pooled(key, names, parts) for key in ("points", "picks_of_bot", "rounds_of_bot"))
    for bot, name in enumerate(names):
        agents[name] |= {
            "rating": _estimate(rating, bot, digits=2),
            "points": dict(zip(SCORE_PARTS, (points[bot] / agents[name]["seats"]).round(4).tolist(), strict=True)),
            "pick_rates": {CHARACTER_NAMES[c]: round(picks[bot, c] / rounds[bot, c], 6) for c in _nonzero(rounds[bot])},
            "score_counts": _histogram(scores[name]),
        }


def _head_to_head(names: Sequence[str], parts: Parts) -> dict[str, dict[str, Any]]:
    ahead = Totals.zeros(len(names), len(names))
    for matchup, tally in parts:
        where = _indices(names, matchup)
        ahead.add(tally.ratios["ahead"].totals(), *np.ix_(where, where))
    rate = ahead.rate()
    return {
        name: {names[b]: {**_estimate(rate, (a, b)), "pairs": int(ahead.x[a, b])} for b in _nonzero(ahead.x[a])}
        for a, name in enumerate(names)
    }


def _cross_play(names: Sequence[str], parts: Parts) -> dict[str, Any]:
    """A sweep of game options is pooled. A bot among its own copies wins at par, which needs no games."""
    pairs = defaultdict(list)
    for matchup, tally in parts:
        pairs[matchup.bots].append((matchup, tally))
    cells = {(a, b): _standings((a, b), group)[a] for (a, b), group in pairs.items()}
    par = next(iter(cells.values()))["par"]
    rates, low, high = (
        np.array([[par if a == b else cells[a, b][key] for b in names] for a in names])
        for key in ("win_rate", "ci_low", "ci_high")
    )
    errors = (high - low) / (2 * Z)
    wins, shares = clear_wins(rates, errors), alpha_rank_interval(rates, errors)
    found = cycles(wins)
    on_cycle = {(cycle[place - 1], loser) for cycle in found for place, loser in enumerate(cycle)}

    def by_name(values: Any) -> dict[str, Any]:
        return dict(zip(names, values, strict=True))

    def details(a: int, b: int) -> dict[str, Any]:
        return {"ci_low": low[a, b], "ci_high": high[a, b], "beats": bool(wins[a, b]), "on_cycle": (a, b) in on_cycle}

    bots = range(len(names))
    return {
        "cross_play": by_name(map(by_name, rates.tolist())),
        "cross_play_details": by_name(by_name(details(a, b) for b in bots) for a in bots),
        "cycles": [[names[bot] for bot in cycle] for cycle in found[:_MAX_CYCLES_LISTED]],
        "alpha_rank": by_name(shares.value.round(12).tolist()),
        "alpha_rank_intervals": by_name(
            {"ci_low": round(shares.low[bot], 4), "ci_high": round(shares.high[bot], 4)} for bot in bots
        ),
    }


def _matchup(matchup: Matchup, tally: MatchupSums, test: SequentialTest | None) -> dict[str, Any]:
    parts = [(matchup, tally)]
    sequential = None
    if test and matchup.duel:
        a, b = (matchup.bots[bot] for bot in matchup.duel)
        sequential = {"a": a, "b": b, "verdict": test.verdict, "difference": round(test.total / test.blocks, 6)}
        sequential |= {"margin": test.margin, "alpha": test.alpha, "beta": test.beta}
    return {
        "label": matchup.label,
        "swept": matchup.swept,
        "game": matchup.options.as_dict(),
        "table": [matchup.bots[bot] for bot in matchup.table] if matchup.table else None,
        "first_game": matchup.first_game,
        **_counts(parts),
        "agents": _standings(matchup.bots, parts),
        "sequential": sequential,
    }


def _table_size(players: int, parts: Parts) -> dict[str, Any]:
    wins = Totals.zeros(players)
    for _, tally in parts:
        wins.add(tally.ratios["turn_order"].totals())
    rate = wins.rate()
    return {
        "players": players,
        "win_rate_by_turn_order": [_estimate(rate, position) for position in range(players)],
        "round_counts": _histogram(sum((tally.sums["rounds"] for _, tally in parts), Counter())),
    }


def _cards(cards: Sequence[str], label: str, use_key: str, win_key: str, parts: Parts) -> dict[str, Any]:
    """For each card that was in play: how often it was used, and how often by the eventual winner."""
    uses, wins, fair_share = Totals.zeros(len(cards)), Totals.zeros(len(cards)), np.zeros(len(cards))
    for matchup, tally in parts:
        totals = tally.ratios[use_key].totals()
        uses.add(totals)
        wins.add(tally.ratios[win_key].totals())
        fair_share += totals.y / matchup.players
    use_rate, win_rate = uses.rate(), wins.rate()
    return {
        cards[card]: {
            use_key: int(uses.y[card]),
            label: _estimate(use_rate, card),
            "win_rate": _estimate(win_rate, card),
            "par": round(fair_share[card] / uses.y[card], 6) if uses.y[card] else None,
        }
        for card in _nonzero(uses.x)
    }


def _estimate(interval: Interval, index: Any, digits: int = 6) -> dict[str, float | None]:
    values = (float(bound[index]) for bound in interval)
    rounded = (round(value, digits) if math.isfinite(value) else None for value in values)
    return dict(zip(("value", "ci_low", "ci_high"), rounded, strict=True))


def _histogram(counts: Counter[int]) -> dict[str, int]:
    return {str(value): counts[value] for value in sorted(counts)}
