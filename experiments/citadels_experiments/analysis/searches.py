"""Getting values from a bot, by its own search or by playing a round and asking its value function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from citadels_agents import make_agent
from citadels_agents.seats import BotError, Seat
from citadels_agents.specs import is_bot
from citadels_env import Game, View
from citadels_env.common.names import whole_number
from citadels_env.options import SEED_LIMIT
from citadels_experiments.analysis.estimates import Estimates

DEFAULT_BOT = "champion"
DEFAULT_SEARCHES = 16
MIN_SEARCHES, MAX_SEARCHES = 4, 10_000
_LOOK_AHEAD_WORLDS = 4  # in one search by a value function

Progress = Callable[[int, int], object]
"""Is told how much is done, and of how much. It may raise to stop the work."""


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


def estimate(
    bot: Any, view: View, searches: int, rng: np.random.Generator, progress: Progress | None = None
) -> Estimates:
    """Search this many times. Actions are numbered by their place in `view.legal_actions()`."""
    search = _search if hasattr(bot, "search") else _look_ahead
    values, visits = np.zeros((2, searches, len(view.legal_actions())))
    for index, stream in enumerate(rng.spawn(searches)):
        with afresh(bot, view) as seat:
            values[index], visits[index] = search(seat, view, stream)
        if progress:
            progress(index + 1, searches)
    if not np.isfinite(values).all() or values.min() < -1e-6 or values.max() > 1 + 1e-6:
        raise ValueError(f"{type(bot).__name__} gave values that are not chances of winning, from 0 to 1")
    for action, tried in zip(view.legal_actions(), np.count_nonzero(visits, axis=0), strict=True):
        if tried < 2:
            raise ValueError(f"the bot's searches leave '{action}' untried; give it more simulations")
    return Estimates(values.clip(0, 1), visits)


def _search(seat: Seat, view: View, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    lines = {line.action: line for line in seat.bot.search(view, rng).actions if len(line.values)}
    values, visits = np.zeros((2, len(view.legal_actions())))
    for index, action in enumerate(view.legal_actions()):
        if action in lines:
            values[index], visits[index] = lines[action].values[view.seat], max(1, lines[action].visits)
    return values, visits


def _look_ahead(seat: Seat, view: View, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Every action meets the same sampled worlds. The bot plays all seats up to this one's first decision of the next
    round. Values from within a round would compare unlike moments, which a network misjudges in unlike ways."""

    def is_under_way(game: Game) -> bool:
        return not game.is_over and (game.round == view.round or game.actor != view.seat)

    legal, games, streams = view.legal_actions(), [], []
    for seed in rng.integers(SEED_LIMIT, size=_LOOK_AHEAD_WORLDS).tolist():
        world = view.sample_world(seed)
        for action in legal:
            games.append(world.clone())
            games[-1].step(action)
            streams.append(np.random.default_rng(seed))
    while waiting := [index for index, game in enumerate(games) if is_under_way(game)]:
        views, rngs = [games[i].view(games[i].actor or 0) for i in waiting], [streams[i] for i in waiting]
        actions = seat.answer_all(views, rngs) if seat.batched else map(seat.answer, views, rngs)
        for index, action in zip(waiting, actions, strict=True):
            games[index].step(action)
    values = np.array([float(game.winner == view.seat) for game in games])
    if unfinished := [index for index, game in enumerate(games) if not game.is_over]:
        values[unfinished] = seat.bot.values([games[index].view(view.seat) for index in unfinished])
    return values.reshape(-1, len(legal)).mean(axis=0), np.full(len(legal), _LOOK_AHEAD_WORLDS)
