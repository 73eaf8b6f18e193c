"""Searching the order of a seat's own moves within its turn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from citadels_agents.champion.rollouts import MAX_STEPS
from citadels_env import Action, Game, View
from citadels_env.bot_api import NO_ACTION

_MOST_PLANS = 400  # The shortest come first, and the network finishes any turn that a plan leaves open.
_SURVIVORS = (16, 8, 4, 2)  # for each first action, after each round of the halving
_FIRST_WORLDS = 8


class TurnPlan(NamedTuple):
    """Moves to make in this turn. Between them and after them, the seat plays as its network does."""

    actions: tuple[Action, ...]
    openings: set[Action]
    """The first move of each order of play that has the same effect."""


def turn_plans(view: View) -> list[TurnPlan]:
    """Each legal action alone, and then longer plans, one for each different effect.

    A plan holds only moves that are legal in two invented worlds, so it does not count on a card yet to be drawn.
    """
    worlds = [view.sample_world(seed) for seed in (0, 1)]
    level = [(TurnPlan((action,), {action}), _after(worlds, action, view)) for action in view.legal_actions()]
    plans: list[TurnPlan] = []
    while level:
        plans += [plan for plan, _ in level]
        longer: dict[bytes, tuple[TurnPlan, list[Game]]] = {}
        for plan, worlds in level:
            if len(plans) + len(longer) >= _MOST_PLANS or len(plan.actions) == MAX_STEPS:
                break
            for action in _sure_moves(worlds, view):
                after = _after(worlds, action, view)
                effect = b"".join(world.view(view.seat).record.data for world in after)
                known, _ = longer.setdefault(effect, (TurnPlan((*plan.actions, action), set()), after))
                known.openings.update(plan.openings)
        level = list(longer.values())
    return plans


def _is_same_turn(world: Game, view: View) -> bool:
    return (world.turn_seat, world.round, world.called) == (view.seat, view.round, view.called)


def _sure_moves(worlds: Sequence[Game], view: View) -> list[Action]:
    if not all(_is_same_turn(world, view) and world.actor == view.seat for world in worlds):
        return []
    first, second = (world.legal_actions() for world in worlds)
    return [action for action in first if action in second]


def _after(worlds: Sequence[Game], action: Action, view: View) -> list[Game]:
    """Goes on past a rival's answer and a choice among unforeseen cards, neither of which can be planned."""
    first, second = worlds = [world.clone() for world in worlds]
    for world in worlds:
        world.step(action)
    if first.actor != view.seat or first.legal_actions() != second.legal_actions():
        for world in worlds:
            while _is_same_turn(world, view) and world.decision != "turn":
                world.step(world.legal_actions()[0])
    return worlds


def as_array(plans: Sequence[TurnPlan]) -> np.ndarray:
    """[plan, step] as `simulate` takes them."""
    steps = np.full((len(plans), MAX_STEPS), NO_ACTION, np.int64)
    for row, plan in zip(steps, plans, strict=True):
        row[: len(plan.actions)] = plan.actions
    return steps


def best_plans(view: View, simulate: Callable[[np.ndarray, int], np.ndarray]) -> list[TurnPlan]:
    """For each legal action, the best plan that it can open, by successive halving.

    `simulate` gives [world, plan, seat] chances in so many fresh worlds. The action alone stays in to the end, and
    only the last worlds decide, so that a plan which was lucky early does not displace it.
    """
    legal, plans = view.legal_actions(), turn_plans(view)
    if len(plans) == len(legal):
        return plans
    fields = [[index for index, plan in enumerate(plans) if action in plan.openings] for action in legal]
    steps, sums, worlds = as_array(plans), np.zeros(len(plans)), _FIRST_WORLDS

    def play() -> np.ndarray:
        running, won = sorted(set().union(*fields)), np.zeros(len(plans))
        won[running] = simulate(steps[running], worlds)[:, :, view.seat].sum(axis=0)
        return won

    for survivors in _SURVIVORS:
        sums += play()
        fields = [[alone, *_best_distinct(longer, sums, sums[alone], survivors)] for alone, *longer in fields]
        worlds *= 2
    last = play()
    return [plans[max(field, key=last.__getitem__)] for field in fields]


def _best_distinct(field: list[int], sums: np.ndarray, alone: float, count: int) -> list[int]:
    """Many plans only spell out what the network would do anyway. Their results are equal, and one stands for all."""
    distinct = {sums[index]: index for index in reversed(field)}
    return [distinct[total] for total in sorted(distinct.keys() - {alone}, reverse=True)[:count]]
