"""What `review` charges a bot, and how long it takes: `python -m citadels_experiments.benchmarks.reviews [GAMES]`."""

import sys
import time

import numpy as np

from citadels_agents import make_agent
from citadels_agents.driving.seated_game import SeatedGame
from citadels_agents.seats import Seat
from citadels_env import Game, Replay
from citadels_experiments.analysis import review

PLAYERS = 4
RIVAL = "heuristic"


def measure(bot: str, games: int) -> str:
    """The bot takes each seat in turn, and game n has seed n."""
    reviews, seconds = [], 0.0
    for seed in range(games):
        game = Game(seed, players=PLAYERS)
        bots = [make_agent(bot if seat == seed % PLAYERS else RIVAL) for seat in range(PLAYERS)]
        SeatedGame(game, {seat: Seat(each, seat, game.options) for seat, each in enumerate(bots)}).play_on()
        replay = Replay.from_game(game)
        start = time.process_time()
        reviews.append(review(replay, seed % PLAYERS))
        seconds += time.process_time() - start
    losses = np.array([each.loss_share for each in reviews])
    moves = [move for each in reviews for move in each.moves]
    return (
        f"{bot}: {losses.mean():.1%} ± {losses.std(ddof=1) / games**0.5:.1%} of the stake given away; "
        f"{sum(move.mistake for move in moves)} mistakes in {len(moves)} choices; "
        f"{seconds / games:.1f} CPU-seconds a review"
    )


if __name__ == "__main__":
    for name in ("random", "greedy", RIVAL, "champion"):
        print(measure(name, int(sys.argv[1]) if sys.argv[1:] else 12), flush=True)
