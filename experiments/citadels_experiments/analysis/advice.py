"""What a bot thinks of one decision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from citadels_env import Action, View
from citadels_env.bot_api import RANKS
from citadels_env.options import SEED_LIMIT, check_seed
from citadels_experiments.analysis.searches import (
    DEFAULT_BOT,
    DEFAULT_SEARCHES,
    Progress,
    SearchValues,
    afresh,
    analyst,
    checked_searches,
    estimate,
    searches_of,
)

_ODDS_WORLDS = 2000  # for a standard error of about one point at most


@dataclass(frozen=True)
class ActionValue:
    action: Action
    win: float
    """The seat's chance of winning after this action."""
    error: float
    """The standard error of `win`."""
    behind: float
    """How far `win` is below that of the first action."""
    behind_error: float
    worse: bool
    """Whether `behind` is more than noise."""

    @property
    def level(self) -> bool:
        """Whether it cannot be told from the best action."""
        return not self.worse


@dataclass(frozen=True)
class Advice:
    seat: int
    actions: tuple[ActionValue, ...]
    """Every legal action, the best first."""
    characters: tuple[dict[str, float], ...]
    """For each seat, the characters that it may hold with the chance of each, the likeliest first."""

    @property
    def level(self) -> tuple[ActionValue, ...]:
        """The best action, and those that cannot be told from it."""
        return tuple(line for line in self.actions if line.level)

    def as_dict(self) -> dict[str, Any]:
        actions = [vars(line) | {"action": str(line.action)} for line in self.actions]
        level = [str(line.action) for line in self.level]
        return {"seat": self.seat, "actions": actions, "level": level, "characters": list(self.characters)}


def advise(
    view: View | Sequence[View],
    bot: Any = DEFAULT_BOT,
    *,
    searches: int = DEFAULT_SEARCHES,
    seed: int = 0,
    progress: Progress | None = None,
) -> Advice:
    """The chance of winning after each legal action, from this many independent searches of the view.

    `bot` is anything that `make_agent` takes, or a bot, which is reset before each search. Several views, with the
    same choices, are equally likely guesses at a position: they take turns, so that the error covers their differences.
    """
    views = [view] if isinstance(view, View) else list(view)
    view = views[0]
    check_is_to_decide(view)
    if any(other.legal_actions() != view.legal_actions() for other in views):
        raise ValueError("these views have different legal actions, so their chances cannot be averaged")
    searches, agent, legal = checked_searches(searches), analyst(bot), view.legal_actions()
    search_rng, odds_rng = np.random.default_rng(check_seed(seed)).spawn(2)
    estimates = estimate(_in_turn(agent, views, search_rng), searches, view, progress)
    order = np.argsort(-estimates.means, kind="stable").tolist()
    pairs = max(1, len(legal) * (len(legal) - 1))  # The same searches chose the leader, so any pair could be tested.
    lines = []
    for index in order:
        win, behind = estimates.win(index), estimates.lead(order[0], index)
        worse = behind.is_clearly_positive(pairs)
        lines.append(ActionValue(legal[index], win.value, win.error, behind.value, behind.error, worse))
    return Advice(view.seat, tuple(lines), _likely_characters(agent, views[:searches], odds_rng))


def check_is_to_decide(view: View) -> None:
    if view.actor != view.seat:
        cause = "the game is over" if view.is_over else f"seat {view.actor} is to decide"
        raise ValueError(f"seat {view.seat} has no decision to make: {cause}")


def _in_turn(bot: Any, views: Sequence[View], rng: np.random.Generator) -> Iterator[SearchValues]:
    """Each of several views counts alike, however long the bot dwelt on it."""
    for searches in cycle([searches_of(bot, view, rng) for view in views]):
        search = next(searches)
        yield search if len(views) == 1 else search._replace(visits=search.visits > 0)


def _likely_characters(bot: Any, views: Sequence[View], rng: np.random.Generator) -> tuple[dict[str, float], ...]:
    seats = [defaultdict[str, float](float) for _ in range(views[0].players)]
    for view in views:
        with afresh(bot, view):
            is_asked = hasattr(bot, "character_odds")
            odds = (
                bot.character_odds(view, rng) if is_asked else _sampled_odds(view, _ODDS_WORLDS // len(views) + 1, rng)
            )
        for chances, row in zip(seats, odds, strict=False):
            for rank, name in view.cast_by_rank.items():
                chances[name] += float(row[rank]) / len(views)
    return tuple({name: p for name, p in sorted(seat.items(), key=lambda pair: -pair[1]) if p > 0} for seat in seats)


def _sampled_odds(view: View, worlds: int, rng: np.random.Generator) -> np.ndarray:
    """[seat, rank] how often the seat holds the rank in worlds that fit the view, all picks being equally likely."""
    seeds = rng.integers(SEED_LIMIT, size=worlds).tolist()
    held = np.array([view.sample_world(seed).record.secrets.characters for seed in seeds])
    odds: np.ndarray = (held[:, :, None] >> np.arange(RANKS) & 1).mean(axis=0)
    return odds
