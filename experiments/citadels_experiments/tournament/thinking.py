"""How long a matchup's bots think, timed in games of their own after the tournament."""

import copy
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from citadels_agents.driving.seated_game import SeatedGame
from citadels_agents.seats import BotError, Seat
from citadels_env import Action, Game, GameOptions
from citadels_experiments.referee.hosting import HostedBot, open_bot
from citadels_experiments.tournament.plan import TournamentPlan
from citadels_experiments.tournament.schedule import Matchup


def thinking_seconds(plan: TournamentPlan, matchup: Matchup) -> dict[str, float]:
    """By bot, the mean time for all of one seat's moves in a game. A game with a fault is left out."""
    deals = np.arange(min(plan.config.timed_games, matchup.deals) + 1)
    seatings = matchup.seatings(deals).reshape(len(deals), matchup.rotations, -1)[deals, deals % matchup.rotations]
    times: dict[str, list[float]] = {}
    with ExitStack() as stack:
        bots = {name: open_bot(plan.bots[name], plan.config.limits) for name in matchup.bots}
        for bot in bots.values():
            if isinstance(bot, HostedBot):
                stack.callback(bot.close)
        for seed, seating in zip(matchup.seeds(deals).tolist(), seatings, strict=True):
            names = [matchup.bots[bot] for bot in seating]
            with suppress(BotError):
                game = _TimedGame(bots, names, seed, matchup.options)
                game.play_on()
                for name, seconds in zip(names, game.seconds, strict=True):
                    if name in times:
                        times[name].append(seconds)
                times |= {name: [] for name in names if name not in times}  # A bot's first game loads its code.
    return {name: float(np.mean(seconds)) for name, seconds in times.items() if seconds}


class _TimedGame(SeatedGame):
    def __init__(self, bots: Mapping[str, Any], names: list[str], seed: int, options: GameOptions) -> None:
        seats = {seat: Seat(copy.deepcopy(bots[name]), seat, options, name) for seat, name in enumerate(names)}
        super().__init__(Game(seed, **options.as_dict()), seats)
        self.seconds = [0.0] * len(names)

    def choose(self, seat: int) -> Action:
        view = self.game.view(seat)
        started = time.perf_counter()
        action = self.seats[seat].answer(view, self.rngs[seat])
        self.seconds[seat] += time.perf_counter() - started
        return action
