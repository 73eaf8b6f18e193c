"""Exact values of a policy over a `GameTree`: an array with the probability of each sequence's action."""

from typing import NamedTuple

import numpy as np

from citadels_env.compiling import Floats, Ints, entry
from citadels_env.game_tree import SEATS, GameTree


class Judgement(NamedTuple):
    """Payoffs are +1 for a win and -1 for a loss."""

    value: float
    """Seat 0's expected payoff when both seats play the policy."""
    best_responses: tuple[float, float]
    """[seat] the most that it can get when the other seat plays the policy."""

    @property
    def nash_conv(self) -> float:
        """What the two best responses gain together. The policy's own payoffs cancel, as the game is zero-sum."""
        return max(0.0, sum(self.best_responses))


def judge(tree: GameTree, policy: np.ndarray) -> Judgement:
    reach = reach_of(tree, policy)
    first, second = (payoffs_against(tree, reach, seat) for seat in range(SEATS))
    best = first + second
    _back_up_best(tree.parent, tree.first, best)
    return Judgement(float(reach @ first), (float(best[0]), float(best[1])))


def reach_of(tree: GameTree, policy: np.ndarray) -> np.ndarray:
    """[sequence] the product of its own seat's probabilities on the way to it."""
    reach = np.ones(len(policy))
    _multiply_down(tree.parent, tree.first, policy, reach)
    return reach


def payoffs_against(tree: GameTree, reach: np.ndarray, seat: int) -> np.ndarray:
    """[sequence] what a seat gets from the games in which that is its last choice, weighted by chance and its rival."""
    return tree.payoffs @ reach if seat == 0 else -(reach @ tree.payoffs)


def regrets_of(tree: GameTree, policy: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """[sequence] what its action gains over the policy at its information set."""
    regrets = payoffs.copy()
    _back_up_regrets(tree.parent, tree.first, policy, regrets)
    return regrets


def in_proportion(tree: GameTree, weights: np.ndarray) -> np.ndarray:
    """The policy that follows these weights, none below 0. It is uniform at a set where all are 0."""
    policy = np.ones(len(weights))
    _normalise(tree.first, weights, policy)
    return policy


def uniform(tree: GameTree) -> np.ndarray:
    return in_proportion(tree, np.zeros(tree.first[-1]))


def likeliest_only(tree: GameTree, policy: np.ndarray) -> np.ndarray:
    """The policy that always takes this one's likeliest action, or the first of several."""
    sets = np.repeat(np.arange(len(tree)), np.diff(tree.first))
    by_set_then_chance = SEATS + np.lexsort((-policy[SEATS:], sets))
    weights = np.zeros(len(policy))
    weights[by_set_then_chance[tree.first[:-1] - SEATS]] = 1
    return in_proportion(tree, weights)


@entry
def _multiply_down(parent: Ints, first: Ints, policy: Floats, reach: Floats) -> None:
    for index in range(len(parent)):
        for sequence in range(first[index], first[index + 1]):
            reach[sequence] = reach[parent[index]] * policy[sequence]


@entry
def _back_up_best(parent: Ints, first: Ints, values: Floats) -> None:
    for index in range(len(parent) - 1, -1, -1):
        best = -np.inf
        for sequence in range(first[index], first[index + 1]):
            best = max(best, values[sequence])
        values[parent[index]] += best


@entry
def _back_up_regrets(parent: Ints, first: Ints, policy: Floats, values: Floats) -> None:
    for index in range(len(parent) - 1, -1, -1):
        expected = 0.0
        for sequence in range(first[index], first[index + 1]):
            expected += policy[sequence] * values[sequence]
        for sequence in range(first[index], first[index + 1]):
            values[sequence] -= expected
        values[parent[index]] += expected


@entry
def _normalise(first: Ints, weights: Floats, policy: Floats) -> None:
    for index in range(len(first) - 1):
        total = 0.0
        for sequence in range(first[index], first[index + 1]):
            total += weights[sequence]
        for sequence in range(first[index], first[index + 1]):
            policy[sequence] = weights[sequence] / total if total > 0 else 1 / (first[index + 1] - first[index])
