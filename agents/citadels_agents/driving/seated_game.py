"""The one loop that takes Python bots through a game, alone or beside other games."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from citadels_agents.seats import Seat, seat_rng
from citadels_env import Action, Game


class SeatedGame:
    """A game with bots in some of its seats. A subclass may change how a bot is asked, and when play pauses."""

    def __init__(
        self, game: Game, seats: Mapping[int, Seat], rngs: Mapping[int, np.random.Generator] | None = None
    ) -> None:
        self.game, self.seats = game, dict(seats)
        self.rngs = dict(rngs or {seat: seat_rng(game.seed, seat) for seat in range(game.players)})
        self.waited_for = set(range(game.players)) - self.seats.keys()
        """The seats whose decisions are left to the caller: people, a learner, or bots that answer in batches."""
        self.spared: set[int] = set()
        """The seats that are not asked when only one action is legal."""

    def play_on(self) -> int | None:
        """Play until a seat that is waited for must decide, and return it. None if the game ends or pauses first."""
        game = self.game
        while (seat := game.actor) is not None and not self.is_paused():
            if seat in self.spared and len(legal := game.legal_actions()) == 1:
                game.step(legal[0])
            elif seat in self.waited_for:
                return seat
            elif (action := self.choose(seat)) is not None:
                game.step(action)
        return None

    def choose(self, seat: int) -> Action | None:
        """The seat's move. A subclass that gives None has changed something, so that the next try ends otherwise."""
        return self.seats[seat].act(self.game, self.rngs[seat])

    def is_paused(self) -> bool:
        return False

    @property
    def actor(self) -> int:
        """The seat to decide, in a game that is under way."""
        assert self.game.actor is not None
        return self.game.actor


Seated = TypeVar("Seated", bound=SeatedGame)


def batch_answers(games: Sequence[SeatedGame]) -> list[Action]:
    """The moves, from one call, of a bot that acts in batches and is to decide in all these games."""
    views, rngs = [each.game.view(each.actor) for each in games], [each.rngs[each.actor] for each in games]
    return games[0].seats[games[0].actor].answer_all(views, rngs)


def play_batch(games: Sequence[SeatedGame]) -> None:
    for each, action in zip(games, batch_answers(games), strict=True):
        each.game.step(action)


def play_together(games: Sequence[Seated], play: Callable[[list[Seated]], None] = play_batch) -> Iterator[Seated]:
    """Yield each game once it ends, pauses or waits for a seat with no bot. `play` gets those that wait for one bot."""
    while games:
        waiting = defaultdict(list)
        for each in games:
            if (seat := each.play_on()) is not None and seat in each.seats:
                waiting[id(each.seats[seat].bot)].append(each)
            else:
                yield each
        for batch in waiting.values():
            play(batch)
        games = [each for batch in waiting.values() for each in batch]
