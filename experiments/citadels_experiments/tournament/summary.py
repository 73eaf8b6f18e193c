"""Turn the matchups' tallies into the plain data of summary.json."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_env import SCORE_PARTS
from citadels_env.common.names import CHARACTER_NAMES
from citadels_experiments.config_files.sweeps import sweep_label
from citadels_experiments.stats.pairing import difference
from citadels_experiments.stats.populations import alpha_rank_interval, clear_wins, cycles
from citadels_experiments.stats.ratings import ratings
from citadels_experiments.stats.ratios import Z
from citadels_experiments.tournament.comparisons import Pair
from citadels_experiments.tournament.findings import Findings
from citadels_experiments.tournament.game_summary import game_figures
from citadels_experiments.tournament.pooling import Parts, counts, entry, groups, histogram, nonzero, sum_by_bot, totals
from citadels_experiments.tournament.schedule import Matchup

SUMMARY_VERSION = 1
_MAX_CYCLES_LISTED = 20


def summarise(findings: Findings) -> dict[str, Any]:
    plan = findings.plan
    names = list(plan.bots)
    parts = [(matchup, findings.tallies[matchup.index]) for matchup in plan.matchups]
    agents = _standings(names, parts)
    _add_details(agents, names, parts)
    return {
        "version": SUMMARY_VERSION,
        "title": plan.config.title,
        **counts(parts),
        "agents": agents,
        "head_to_head": _head_to_head(names, parts),
        **(_cross_play(names, parts) if plan.config.cross_play else {}),
        "matchups": [_matchup(matchup, findings) for matchup in plan.matchups],
        "differences": [_difference(pair, findings) for pair in plan.compared],
        **game_figures(parts),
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


def _standings(names: Sequence[str], parts: Parts) -> dict[str, dict[str, Any]]:
    wins, mean = totals("wins", parts, names), totals("score", parts, names).mean()
    games, forfeits, fair_share = (sum_by_bot(key, parts, names) for key in ("games_of_bot", "forfeits", "fair_share"))
    rate = wins.rate(ceiling=games / wins.x)
    return {
        name: {
            "games": int(games[bot]),
            "seats": int(wins.x[bot]),
            "wins": int(wins.y[bot]),
            "win_rate": float(rate.value[bot]),
            "ci_low": float(rate.low[bot]),
            "ci_high": float(rate.high[bot]),
            "par": round(fair_share[bot] / wins.x[bot], 12),
            "score": entry(mean, bot),
            "forfeits": int(forfeits[bot]),
        }
        for bot, name in enumerate(names)
    }


def _add_details(agents: dict[str, dict[str, Any]], names: Sequence[str], parts: Parts) -> None:
    scores: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for matchup, tally in parts:
        for bot, name in enumerate(matchup.bots):
            scores[name] += tally.scores(bot)
    rating = ratings(groups("ahead", parts, names)[0])
    points, picks, rounds = (sum_by_bot(key, parts, names) for key in ("points", "picks_of_bot", "rounds_of_bot"))
    for bot, name in enumerate(names):
        agents[name] |= {
            "rating": entry(rating, bot, digits=2),
            "points": dict(zip(SCORE_PARTS, (points[bot] / agents[name]["seats"]).round(4).tolist(), strict=True)),
            "pick_rates": {CHARACTER_NAMES[c]: round(picks[bot, c] / rounds[bot, c], 6) for c in nonzero(rounds[bot])},
            "score_counts": histogram(scores[name]),
        }


def _head_to_head(names: Sequence[str], parts: Parts) -> dict[str, dict[str, Any]]:
    ahead = totals("ahead", parts, names)
    rate = ahead.rate()
    return {
        name: {names[b]: {**entry(rate, (a, b)), "pairs": int(ahead.x[a, b])} for b in nonzero(ahead.x[a])}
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


def _matchup(matchup: Matchup, findings: Findings) -> dict[str, Any]:
    parts = [(matchup, findings.tallies[matchup.index])]
    return {
        "label": matchup.label,
        "swept": matchup.swept,
        "game": matchup.options.as_dict(),
        "table": [matchup.bots[bot] for bot in matchup.table] if matchup.table else None,
        "first_game": matchup.first_game,
        **counts(parts),
        "agents": _standings(matchup.bots, parts),
        "sequential": _sequential(matchup, findings) if matchup.duel else None,
    }


def _sequential(matchup: Matchup, findings: Findings) -> dict[str, Any]:
    """The test whose `a` plays in this matchup, or else the first whose `b` does."""
    duel = min(findings.duels[matchup.index], key=lambda duel: duel.pair.a.matchup != matchup.index)
    test, names = duel.test, {"a": duel.pair.a.bot, "b": duel.pair.b.bot}
    found = {"verdict": test.verdict, "difference": round(test.total / test.blocks, 6), "deals": test.blocks}
    return names | found | {"margin": test.margin, "alpha": test.alpha, "beta": test.beta}


def _difference(pair: Pair, findings: Findings) -> dict[str, Any]:
    """The win rate of `a` less that of `b`. They are two bots under one `setting`, or two settings for one `bot`."""
    plan, (a, b) = findings.plan, pair
    first, second = (plan.matchups[side.matchup] for side in pair)
    wins = [groups("wins", [(matchup, findings.tallies[matchup.index])]) for matchup in (first, second)]
    lead = difference(wins[0][..., first.bots.index(a.bot)], wins[1][..., second.bots.index(b.bot)], rates=True)
    mean, low, high = entry(lead, digits=12).values()
    if a.bot == b.bot:
        names = {"a": sweep_label(first.swept), "b": sweep_label(second.swept), "bot": a.bot}
    else:
        names = {"a": a.bot, "b": b.bot, **({"setting": sweep_label(first.swept)} if first.swept else {})}
        bots = plan.bots[a.bot], plan.bots[b.bot]
        if mean == 0 and first is not second and str(bots[0]) == str(bots[1]):  # Two copies leave no doubt.
            low = high = 0.0
    field = ", ".join(bot for bot in first.bots if bot != a.bot) if first.table else None
    return {**names, "field": field, "mean": mean, "ci_low": low, "ci_high": high}
