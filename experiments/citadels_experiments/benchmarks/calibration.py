"""Whether advice comes true: `python -m citadels_experiments.benchmarks.calibration [GAMES]`.

`champion` plays every seat, under house rules in half of the games. At a few decisions of each game, the chance that
`advise` gives for the move that was then played is compared with who won.
"""

import sys
from collections.abc import Iterator

import numpy as np

from citadels_agents import make_agent
from citadels_agents.driving.seated_game import SeatedGame
from citadels_agents.seats import Seat
from citadels_env import Game
from citadels_experiments.analysis import advise

PLAYER, ADVISER = "champion,simulations=64", "champion,simulations=500"
SEARCHES = 8  # With much less effort, the highest tenth would be the luckiest estimates.
DECISIONS = 8  # of each game
FIRST_SEED = 80_000
HOUSE_RULES = (
    {"first_bonus": 12},
    {"types_bonus": 10, "completion_bonus": 0},
    {"city_size": 5, "first_bonus": 0},
    {"gather_gold": 3, "districts": {"palace": {"points": 10}, "tavern": {"points": 3}}},
)


def forecasts(number: int) -> Iterator[tuple[float, bool]]:
    """For decisions drawn at random from this game: the stated chance, and whether the seat won."""
    rules = HOUSE_RULES[number // 2 % len(HOUSE_RULES)] if number % 2 else None
    game = Game(FIRST_SEED + number, house_rules=rules)
    again, adviser = game.clone(), make_agent(ADVISER)
    SeatedGame(game, {seat: Seat(make_agent(PLAYER), seat, game.options) for seat in range(game.players)}).play_on()
    choices = []
    for action in game.history:
        if len(again.legal_actions()) > 1:
            choices.append((again.view(again.actor or 0), action))
        again.step(action)
    for index in np.random.default_rng(number).choice(len(choices), DECISIONS, replace=False):
        view, played = choices[index]
        lines = advise(view, adviser, searches=SEARCHES, seed=number).actions
        yield next(line.win for line in lines if line.action == played), game.winner == view.seat


def tenths(stated: np.ndarray, won: np.ndarray) -> Iterator[str]:
    """Ten equal groups of the decisions, from the lowest stated chances to the highest. Errors are by whole games."""
    for group in np.array_split(np.argsort(stated, kind="stable"), 10):
        rate = won[group].mean()
        error = np.linalg.norm(np.bincount(group // DECISIONS, won[group] - rate)) / len(group)
        yield f"stated {stated[group].mean():.1%}, won {rate:.1%} ± {100 * error:.1f}, in {len(group)} decisions"


if __name__ == "__main__":
    games = range(int(sys.argv[1]) if sys.argv[1:] else 250)
    print(*tenths(*np.array([pair for number in games for pair in forecasts(number)]).T), sep="\n")
