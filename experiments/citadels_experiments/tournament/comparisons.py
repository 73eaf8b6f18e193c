"""Which of a tournament's win rates are set against each other: in the summary, and by the sequential test."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.tournament.config import TournamentConfig, bot_named
from citadels_experiments.tournament.schedule import Matchup

_MOST_FOR_ALL_PAIRS = 10  # of more than this, each is compared only with the first

Variants = Mapping[str, Sequence[str]]  # for each entry of `agents`, the bots that a sweep or a population makes of it


class Side(NamedTuple):
    """One bot in one matchup."""

    matchup: int
    bot: str


class Pair(NamedTuple):
    a: Side
    b: Side


def compared_pairs(config: TournamentConfig, matchups: Sequence[Matchup], variants: Variants) -> list[Pair]:
    """Pairs that differ in one thing: the bot, or the setting of the game."""
    return [
        Pair(a, b)
        for sides in [*_rivals(config, matchups, variants), *_over_settings(config, matchups)]
        for a, b in itertools.combinations(sides, 2)
        if len(sides) <= _MOST_FOR_ALL_PAIRS or a == sides[0]
    ]


def duels(config: TournamentConfig, matchups: Sequence[Matchup], variants: Variants) -> list[Pair]:
    """The pairs of the sequential test: two bots at one table, or else two rivals at tables that are alike."""
    if not config.sequential:
        return []
    known = {**{name: [name] for names in variants.values() for name in names}, **variants}
    with users_mistake("sequential"):
        a, b = (known[bot_named(name, known)] for name in (config.sequential.a, config.sequential.b))
    found: dict[int, Pair] = {}  # by the matchup of `a`
    for matchup in matchups:
        first, second = ([Side(matchup.index, bot) for bot in matchup.bots if bot in names] for names in (a, b))
        if len(first) == len(second) == 1 and first != second and len(matchup.bots) <= matchup.players:
            found[matchup.index] = Pair(first[0], second[0])
    for sides in _rivals(config, matchups, variants):
        first, second = ([side for side in sides if side.bot in names] for names in (a, b))
        for side in first if len(second) == 1 else []:
            if side.matchup != second[0].matchup:
                found.setdefault(side.matchup, Pair(side, second[0]))
    if not found:
        raise UserError(
            "sequential: `a` and `b` must be two different bots that sit together in every deal, or two challengers. "
            "If `b` is swept, name one of its variants."
        )
    return list(found.values())


def _rivals(config: TournamentConfig, matchups: Sequence[Matchup], variants: Variants) -> Iterator[list[Side]]:
    """Bots that take each other's place, with all else the same: the challengers, or the variants of one bot."""
    entry_of = {name: entry for entry, names in variants.items() for name in names}
    places: defaultdict[Any, list[Side]] = defaultdict(list)
    for matchup in [] if config.cross_play else matchups:
        for place, bot in enumerate(matchup.bots):
            role = None if config.challenger and place == 0 else entry_of[bot]
            others = tuple(other for other in matchup.bots if other != bot) if matchup.table else ()
            places[matchup.setting, role, others].append(Side(matchup.index, bot))
    yield from places.values()


def _over_settings(config: TournamentConfig, matchups: Sequence[Matchup]) -> Iterator[list[Side]]:
    """One bot among the same others under each setting. Tables of another size have another par, and are kept apart."""
    places: defaultdict[Any, list[Side]] = defaultdict(list)
    for matchup in matchups:
        # A field's win rate follows from its challenger's, and a bot among its own copies always wins at par.
        for bot in matchup.bots[:1] if config.one_among_many else matchup.bots if len(matchup.bots) > 1 else ():
            places[matchup.bots, matchup.players, bot].append(Side(matchup.index, bot))
    yield from places.values()
