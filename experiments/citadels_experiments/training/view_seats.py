"""The seats whose bots are handed views, as they are in a tournament."""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from citadels_agents.base import acts_in_batches
from citadels_agents.driving.seated_game import SeatedGame, batch_answers
from citadels_agents.seats import Seat, loop_bot
from citadels_env import ACTIONS, Action, Game
from citadels_env.bot_api import State
from citadels_env.loop_api import NO_BOT, SeatedBots, next_choice
from citadels_experiments.errors import users_mistake
from citadels_experiments.training.dealing import Deals
from citadels_experiments.training.loops import take_seats


class _Twin(SeatedGame):
    """The loops keep no events, so a game is played a second time for the bots that may read them."""

    def __init__(self, deals: Deals, row: int, seed: int, bots: Mapping[int, Any]) -> None:
        game = Game(seed, **deals.plan.options[row].as_dict())
        super().__init__(game, {seat: Seat(bot, seat, game.options) for seat, bot in bots.items()})
        self._roster, self._seating, self._view = deals.roster, SeatedBots(), State()
        take_seats(self._seating, deals.plan.rows, row, seed)
        self.spared = set(range(game.players))
        self.waited_for = {seat for seat in self.spared if self._seating.bot[seat] == NO_BOT}
        self.play_on()

    def choose(self, seat: int) -> Action:
        """A compiled bot's move, from the same view and random stream as in the loops."""
        roster = self._roster
        action: Action = ACTIONS[
            next_choice(self.game.record, self._view, self._seating, roster.bots, roster.parameters)
        ]
        return action


class ViewSeats:
    """Asks `bots`, which go by their numbers in the plan's `choosers`. A bot's fault is a UserError."""

    def __init__(self, deals: Deals, bots: Mapping[int, Any]) -> None:
        self._deals, self.bots = deals, bots
        self._twins: dict[int, _Twin] = {}
        self._batched: dict[tuple[int, int], Any] = {}  # by bot and seat

    def begin(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        """The games of a wave have been dealt."""
        plan, self._twins = self._deals.plan, {}
        for index, (row, seed) in enumerate(zip(rows.tolist(), seeds.tolist(), strict=True)) if self.bots else ():
            asked = np.flatnonzero(plan.rows["bot"][row, : plan.players[row]] == NO_BOT).tolist()
            choosers = {seat: int(plan.choosers[row, seat]) for seat in asked}
            if bots := {seat: self._copy(number, seat) for seat, number in choosers.items() if number in self.bots}:
                with users_mistake():
                    self._twins[index] = _Twin(self._deals, row, seed, bots)

    def ask(self, chooser: int, which: Sequence[int]) -> list[Action]:
        """The moves of one bot, which is to decide in all these games of the wave."""
        bot, twins = self.bots[chooser], [self._twins[index] for index in which]
        with users_mistake():
            if acts_in_batches(bot):
                by_seat = defaultdict(list)
                for twin in twins:
                    by_seat[twin.actor].append(twin)
                moves = {
                    twin: move
                    for same in by_seat.values()
                    for twin, move in zip(same, batch_answers(same), strict=True)
                }
                return [moves[twin] for twin in twins]
            if hasattr(bot, "act_together"):  # its copies are in another process, and answer in one message
                views, rngs = [each.game.view(each.actor) for each in twins], [each.rngs[each.actor] for each in twins]
                return list(bot.act_together([each.seats[each.actor].bot for each in twins], views, rngs))
            return [each.seats[each.actor].act(each.game, each.rngs[each.actor]) for each in twins]

    def follow(self, which: np.ndarray, actions: np.ndarray) -> None:
        """These games have taken these actions."""
        for index, action in zip(which.tolist(), actions.tolist(), strict=True) if self._twins else ():
            if twin := self._twins.get(index):
                twin.game.step(action)
                twin.play_on()

    def _copy(self, chooser: int, seat: int) -> Any:
        """A new one for each game, unless it serves many games at once."""
        bot = self.bots[chooser]
        if not acts_in_batches(bot):
            return bot if loop_bot(bot) else copy.deepcopy(bot)
        if (chooser, seat) not in self._batched:
            self._batched[chooser, seat] = copy.deepcopy(bot)
        return self._batched[chooser, seat]
