"""Choosing among the orders in which a seat can make the moves of its turn."""

from collections.abc import Callable

import numpy as np

from citadels_agents.champion.policies import PolicyModel
from citadels_agents.champion.turn_tree import turn_plans
from citadels_env import View

_SURVIVORS = (16, 8, 4, 2)  # for each first action, after each round of the halving
_FIRST_WORLDS = 8
_SURPRISE = 0.06  # of the payoff: how much better than its first move alone a plan must look


def promising_plans(view: View, judge: PolicyModel) -> np.ndarray:
    """Each legal action alone, and up to two longer plans that the network may miss. This takes no simulation.

    One is the plan after which the network's value is highest. If the game may end, the other leads by most.
    """
    plans, games = turn_plans(view)
    alone, longer = np.flatnonzero(plans["length"] == 1), np.flatnonzero((plans["length"] > 1) & plans["is_open"])
    if not len(longer):
        return plans[alone]
    values = np.full(len(plans), -np.inf)
    values[plans["is_open"]] = judge.answers(games[plans["is_open"]], view.options)["value"]
    best = longer[values[longer].argmax()]
    added = {best} if values[best] > max(values[plans["first"][best]] + _SURPRISE, values[alone].max()) else set()
    if len(ending := longer[plans["may_end"][longer]]):
        added.add(ending[np.lexsort((values[ending], plans["lead"][ending]))[-1]])
    return plans[[*alone, *sorted(added)]]


def best_plans(view: View, simulate: Callable[[np.ndarray, int], np.ndarray]) -> np.ndarray:
    """[action, step] for each legal action, the best plan that it can open, by successive halving.

    `simulate` gives [world, plan, seat] chances in so many fresh worlds. The action alone stays in to the end, and
    only the last worlds decide, so that a plan which was lucky early does not displace it.
    """
    count, (plans, _) = len(view.legal_actions()), turn_plans(view)
    steps, sums, worlds = plans["steps"].copy(), np.zeros(len(plans)), _FIRST_WORLDS
    if len(plans) == count:
        return steps
    fields = [np.flatnonzero(plans["openings"] >> place & 1).tolist() or [place] for place in range(count)]

    def play() -> np.ndarray:
        running, won = sorted(set().union(*fields)), np.zeros(len(plans))
        won[running] = simulate(steps[running], worlds)[:, :, view.seat].sum(axis=0)
        return won

    for survivors in _SURVIVORS:
        sums += play()
        fields = [[alone, *_best_distinct(longer, sums, sums[alone], survivors)] for alone, *longer in fields]
        worlds *= 2
    last = play()
    return steps[[max(field, key=last.__getitem__) for field in fields]]


def _best_distinct(field: list[int], sums: np.ndarray, alone: float, count: int) -> list[int]:
    """Many plans only spell out what the network would do anyway. Their results are equal, and one stands for all."""
    distinct = {sums[index]: index for index in reversed(field)}
    return [distinct[total] for total in sorted(distinct.keys() - {alone}, reverse=True)[:count]]
