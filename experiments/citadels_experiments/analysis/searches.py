"""Getting values from a bot, by its own search or by playing a round and asking its value function."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from citadels_agents import make_agent
from citadels_agents.driving.seated_game import SeatedGame, play_together
from citadels_agents.search import SearchReport
from citadels_agents.search.trained import is_trained_for
from citadels_agents.seats import BotError, Seat, can_search
from citadels_agents.specs import is_bot
from citadels_env import Action, Game, View
from citadels_env.common.names import whole_number
from citadels_env.options import MAX_ROUNDS, SEED_LIMIT
from citadels_experiments.analysis.estimates import Estimates

DEFAULT_BOT = "champion"
DEFAULT_SEARCHES = 16
MIN_SEARCHES, MAX_SEARCHES = 4, 10_000
_LOOK_AHEAD_WORLDS = 4  # in one search by a value function

Progress = Callable[[int, int], object]
"""Is told how much is done, and of how much. It may raise to stop the work."""


class SearchValues(NamedTuple):
    """[action] the seat's chance of winning, and the number of simulations behind it."""

    values: np.ndarray
    visits: np.ndarray


def gives_values(bot: object) -> bool:
    """Whether this bot, or class of bots, has `search(view, rng)` or `values(views)`."""
    return any(callable(getattr(bot, method, None)) for method in ("search", "values"))


def analyst(bot: Any) -> Any:
    """The bot itself, or a new one from anything that `make_agent` takes."""
    agent = bot if is_bot(bot) else make_agent(bot)
    if not gives_values(agent):
        raise ValueError(
            f"{type(agent).__name__} gives no chances of winning. Use champion, mcts, ppo or a trained network, "
            "or a bot of your own with search(view, rng) or values(views)"
        )
    return agent


def checked_searches(searches: int) -> int:
    return whole_number(searches, "searches", MIN_SEARCHES, MAX_SEARCHES)


@contextmanager
def afresh(bot: Any, view: View) -> Iterator[Seat]:
    """Reset the bot, and blame it for any error. What it kept from one search would be noise common to the next."""
    seat = Seat(bot, view.seat, view.options)
    try:
        yield seat
    except ValueError:
        raise
    except Exception as error:
        raise BotError.raised(error, seat.name) from error


def searches_of(bot: Any, view: View, rng: np.random.Generator) -> Iterator[SearchValues]:
    """Independent searches without end. Actions are numbered by their place in `view.legal_actions()`."""
    reports = bot.analyse(view, rng) if can_search(bot) and hasattr(bot, "analyse") else None
    while True:
        with afresh(bot, view) as seat:
            if reports:
                search = _from_report(next(reports), view)
            elif hasattr(bot, "search"):
                search = _from_report(bot.search(view, rng.spawn(1)[0]), view)
            else:
                search = _look_ahead(seat, view, rng.spawn(1)[0])
        if not (search.values.min() > -1e-6 and search.values.max() < 1 + 1e-6):
            raise ValueError(f"{type(bot).__name__} gave values that are not chances of winning, from 0 to 1")
        yield search


def estimate(searches: Iterable[SearchValues], count: int, view: View, progress: Progress | None = None) -> Estimates:
    """From the next `count` of these searches."""
    values, visits = np.zeros((2, count, len(view.legal_actions())))
    for index, search in enumerate(islice(searches, count)):
        values[index], visits[index] = search
        if progress:
            progress(index + 1, count)
    for action, tried in zip(view.legal_actions(), np.count_nonzero(visits, axis=0), strict=True):
        if tried < 2:
            raise ValueError(f"the bot's searches leave '{action}' untried; give it more simulations")
    return Estimates(values.clip(0, 1), visits)


def _from_report(report: SearchReport, view: View) -> SearchValues:
    lines = {line.action: line for line in report.actions if len(line.values)}
    values, visits = np.zeros((2, len(view.legal_actions())))
    for index, action in enumerate(view.legal_actions()):
        if action in lines:
            values[index], visits[index] = lines[action].values[view.seat], max(1, lines[action].visits)
    return SearchValues(values, visits)


class _LookAhead(SeatedGame):
    """The bot plays all seats up to the view's seat's first decision after `last_round`. Values from within a round
    would compare unlike moments, which a network misjudges in unlike ways."""

    def __init__(self, game: Game, seat: Seat, seed: int, last_round: int) -> None:
        everyone = range(game.players)
        super().__init__(game, dict.fromkeys(everyone, seat), dict.fromkeys(everyone, np.random.default_rng(seed)))
        self.waited_for = set(everyone if seat.batched else ())
        self._viewer, self._last_round = seat.number, last_round

    def choose(self, seat: int) -> Action:
        return self.seats[seat].answer(self.game.view(seat), self.rngs[seat])

    def is_paused(self) -> bool:
        return self.game.round > self._last_round and self.game.actor == self._viewer


def _look_ahead(seat: Seat, view: View, rng: np.random.Generator) -> SearchValues:
    """Every action meets the same sampled worlds. A network's value is not asked at a table that it never saw."""
    origin = getattr(getattr(seat.bot, "model", None), "origin", None)
    last_round = view.round if origin is None or is_trained_for(origin, view) else MAX_ROUNDS
    legal, seated = view.legal_actions(), []
    for seed in rng.integers(SEED_LIMIT, size=_LOOK_AHEAD_WORLDS).tolist():
        world = view.sample_world(seed)
        for action in legal:
            seated.append(_LookAhead(world.clone(), seat, seed, last_round))
            seated[-1].game.step(action)
    list(play_together(seated))
    games = [each.game for each in seated]
    values = np.array([float(game.winner == view.seat) for game in games])
    if unfinished := [index for index, game in enumerate(games) if not game.is_over]:
        values[unfinished] = seat.bot.values([games[index].view(view.seat) for index in unfinished])
    return SearchValues(values.reshape(-1, len(legal)).mean(axis=0), np.full(len(legal), _LOOK_AHEAD_WORLDS))
