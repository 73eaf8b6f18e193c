"""What a bot thinks of one seat's choices in a game."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from citadels_env import Action, Game, Replay, View
from citadels_env.common.names import whole_number
from citadels_env.options import check_seed
from citadels_experiments.analysis.estimates import NEGLIGIBLE
from citadels_experiments.analysis.move_order import certain_view_after, commute
from citadels_experiments.analysis.searches import (
    DEFAULT_BOT,
    DEFAULT_SEARCHES,
    MIN_SEARCHES,
    Progress,
    analyst,
    checked_searches,
    estimate,
    searches_of,
)

_FIRST_LOOK = 4  # The first look at a choice takes one in this many of the searches.


@dataclass(frozen=True)
class Move:
    step: int
    """The move's place in `Replay.frames`."""
    round: int
    decision: str
    played: str
    best: str
    """The bot's choice. Unless `mistake` is set, it may be no better."""
    loss: float
    """The chance of winning that the move gave away; 0 unless that is more than noise."""
    error: float
    """The standard error of the difference between `best` and `played`."""
    win: float
    """The chance of winning after the move."""
    mistake: bool
    behind: float = 0.0
    """The difference between `best` and `played`, whether or not it is more than noise."""
    stake: float = 0.0
    """The difference between the best action and the worst."""


@dataclass(frozen=True)
class Chance:
    step: int
    round: int
    win: float


@dataclass(frozen=True)
class Review:
    seat: int
    moves: tuple[Move, ...]
    """Each choice among two or more actions: the worst first, and then in the order of play."""
    chances: tuple[Chance, ...]
    """The chance of winning after each choice, in the order of play, and 1 or 0 at the end of a finished game."""

    @property
    def mistakes(self) -> tuple[Move, ...]:
        return tuple(move for move in self.moves if move.mistake)

    @property
    def loss_share(self) -> float:
        """The share of the stake that a choice gave away, on average: 0 for the best actions, and 1 for the worst.

        Unlike `total_loss`, it does not shrink when a seat falls behind. A negligible stake counts for less.
        """
        scales = [max(move.stake, NEGLIGIBLE) for move in self.moves]
        lost = sum(move.behind / scale for move, scale in zip(self.moves, scales, strict=True))
        counted = sum(move.stake / scale for move, scale in zip(self.moves, scales, strict=True))
        return lost / counted if counted else 0.0

    @property
    def total_loss(self) -> float:
        return float(sum(move.loss for move in self.moves))

    def as_dict(self) -> dict[str, Any]:
        moves, chances = [*map(asdict, self.moves)], [*map(asdict, self.chances)]
        totals = {"loss_share": self.loss_share, "total_loss": self.total_loss}
        return {"seat": self.seat, "moves": moves, "chances": chances, **totals}


def review(
    replay: Replay,
    seat: int,
    bot: Any = DEFAULT_BOT,
    *,
    searches: int = DEFAULT_SEARCHES,
    seed: int = 0,
    progress: Progress | None = None,
) -> Review:
    """Judge each of a seat's choices by what it knew then. `bot` is as for `advise`."""
    seat, searches = whole_number(seat, "seat", 0, len(replay.names) - 1), checked_searches(searches)
    agent, seed = analyst(bot), check_seed(seed)
    history, game = replay.rerun().history, replay.first_game()
    choices = _choices(game, history, seat)
    moves = []
    for step, view, played in choices:
        moves.append(_judge(agent, step, view, played, searches, len(choices), np.random.default_rng([seed, step])))
        if progress:
            progress(len(moves), len(choices))
    chances = [Chance(move.step, move.round, move.win) for move in moves]
    if game.is_over:
        chances.append(Chance(len(history), game.round, float(game.winner == seat)))
    return Review(seat, tuple(sorted(moves, key=lambda move: -move.loss)), tuple(chances))


def _choices(game: Game, history: list[Action], seat: int) -> list[tuple[int, View, Action]]:
    """Play the game through, and list the seat's real choices."""
    choices = []
    for step, action in enumerate(history, 1):
        if game.actor == seat and len(game.legal_actions()) > 1:
            choices.append((step, game.view(seat), action))
        game.step(action)
    return choices


def _judge(
    bot: Any, step: int, view: View, action: Action, searches: int, choices: int, rng: np.random.Generator
) -> Move:
    """A first look finds the best action, and fresh searches measure its lead. The highest of several noisy values is
    too high, so the searches that chose it would overstate the loss."""
    legal, fresh = view.legal_actions(), searches_of(bot, view, rng)
    estimates = estimate(fresh, max(MIN_SEARCHES, searches // _FIRST_LOOK), view)
    played, best = legal.index(action), int(estimates.means.argmax())
    if estimates.lead(best, played).value > NEGLIGIBLE:
        estimates = estimate(fresh, searches, view)
    if estimates.lead(best, played).value <= 0:
        best = played
    lead = estimates.lead(best, played)
    mistake = lead.is_clearly_positive(choices)
    loss, win = lead.value if mistake else 0.0, estimates.win(played).value
    move = Move(step, view.round, view.decision, str(action), str(legal[best]), loss, lead.error, win, mistake)
    move = replace(move, behind=lead.value, stake=float(np.ptp(estimates.means)))
    if not (mistake and commute(view, action, legal[best])):
        return move
    # The bot's action is still open, and its search only doubts that it will be found. So judge as if it came first.
    later = certain_view_after(view, legal[best])
    if later and len(later.legal_actions()) > 1:
        again = _judge(bot, step, later, action, searches, choices, rng)
        if again.mistake and again.best in map(str, legal):
            return replace(again, win=win)
    return replace(move, loss=0.0, mistake=False, behind=0.0)
