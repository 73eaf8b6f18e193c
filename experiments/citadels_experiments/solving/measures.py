"""The NashConv of a bot or a network: it is asked for its policy at every information set."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from citadels_agents.base import stated_policy
from citadels_agents.seats import Seat
from citadels_env import GameOptions, View
from citadels_env.actions import to_action
from citadels_env.explicit import lists_chance
from citadels_env.game_tree import SEATS, GameTree, why_not_small
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.solving.policies import in_proportion, judge

Table = GameOptions | Mapping[str, Any]

_ROWS_AT_ONCE = 4096
_MOVES_CHECKED = 1000
_ROUNDING = 0.01  # by which a policy's probabilities may miss a sum of 1


def is_small(options: Table) -> bool:
    """Whether this game can be solved, and a policy in it judged exactly."""
    checked = GameOptions.of(options)
    return lists_chance(checked) and why_not_small(checked) is None


def tree_of(options: Table) -> GameTree:
    with users_mistake():
        return _tree(GameOptions.of(options))


_tree = lru_cache(maxsize=2)(GameTree)


def nash_conv(bot: Any, options: Table) -> float:
    """The sum over both seats of what a best response gains against the bot: 0 at an equilibrium, and at most 2."""
    tree = tree_of(options)
    return judge(tree, policy_of(bot, tree)).nash_conv


def network_nash_conv(
    probabilities: Callable[[np.ndarray, np.ndarray], np.ndarray], encoding: str, options: Table
) -> float:
    """As `nash_conv`, and much faster, for a function from [n] observations and masks to [n, actions] probabilities."""
    tree = tree_of(options)
    seen = observations_of(tree, encoding)
    parts = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(seen.masks), _ROWS_AT_ONCE)]
    legal = np.concatenate(
        [probabilities(seen.observations[part], seen.masks[part])[seen.masks[part] != 0] for part in parts]
    )
    starts = np.concatenate([[0], np.cumsum(seen.masks.sum(axis=1))])
    places = np.arange(SEATS, tree.first[-1]) + np.repeat(starts[seen.rows] - tree.first[:-1], np.diff(tree.first))
    return judge(tree, in_proportion(tree, np.concatenate([np.ones(SEATS), legal[places]]))).nash_conv


def policy_of(bot: Any, tree: GameTree, advance: Callable[[], None] = lambda: None) -> np.ndarray:
    """A bot with a `reset` may have a memory, so it is first shown its earlier choices in that game."""
    if (ask := stated_policy(bot)) is None:
        raise UserError("an exact result needs a bot that states its policy, by a method `policy(view)`")
    weights = [1.0] * SEATS
    for index in range(len(tree)):
        view = _lead_up_to(bot, tree, index)
        weights += _by_legal_action(ask(view), view)
        advance()
    return in_proportion(tree, np.array(weights))


def check_acts_by(policy: np.ndarray, bot: Any, tree: GameTree) -> None:
    """Refuse a bot whose moves are too surprising, or too predictable, for its policy, as if it inherited that."""
    seat, rng, excess, variance = Seat(bot, 0, tree.options), np.random.default_rng(0), 0.0, 1.0
    for index in rng.integers(len(tree), size=_MOVES_CHECKED).tolist():
        view, chances = _lead_up_to(bot, tree, index), policy[tree.first[index] : tree.first[index + 1]]
        surprise = -np.log(np.maximum(chances, 1e-30))
        surprise -= chances @ surprise
        excess += surprise[view.legal_actions().index(seat.answer(view, rng))]
        variance += chances @ surprise**2
    if abs(excess) > 6 * math.sqrt(variance):
        raise UserError("the bot's `act` does not follow its `policy`. Make them agree, or use `--method train`")


def _lead_up_to(bot: Any, tree: GameTree, index: int) -> View:
    """The view at an information set, with the bot made ready to be asked about it."""
    view = tree.view(index)
    if hasattr(bot, "reset"):
        bot.reset(view.seat, tree.options)
        for earlier in tree.earlier(index):
            bot.policy(tree.view(earlier))
    return view


def _by_legal_action(policy: Mapping[Any, float], view: View) -> Iterable[float]:
    given = {to_action(action): float(chance) for action, chance in policy.items()}
    chances = [given.get(action, 0.0) for action in view.legal_actions()]
    if not (min(chances) >= 0 and math.isclose(sum(chances), 1, abs_tol=_ROUNDING)):
        legal = ", ".join(map(str, view.legal_actions()))
        raise UserError(f"the bot's policy is {dict(policy)}, which does not share 1 among the legal actions: {legal}")
    return chances


class Observations(NamedTuple):
    """The different things that a network can be shown in a game."""

    observations: np.ndarray
    masks: np.ndarray
    rows: np.ndarray
    """[set] which of them an information set shows."""


@lru_cache(maxsize=2)
def observations_of(tree: GameTree, encoding: str) -> Observations:
    rows, distinct = [], dict[bytes, tuple[int, np.ndarray, np.ndarray]]()
    for view in map(tree.view, range(len(tree))):
        observation, mask = view.observation(encoding), view.action_mask()
        rows.append(distinct.setdefault(observation.tobytes() + mask.tobytes(), (len(distinct), observation, mask))[0])
    _, observations, masks = map(np.array, zip(*distinct.values(), strict=True))
    return Observations(observations, masks, np.array(rows))
