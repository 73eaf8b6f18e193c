"""The end of a round, and of the game (R2, R10)."""

from citadels_env.compiling import bits, jit
from citadels_env.engine.asking import ask, clear_pending, then
from citadels_env.engine.cards import CROWN_RANK, NO_CHARACTER, District
from citadels_env.engine.characters import emperor, queen
from citadels_env.engine.codes import Decision, Happening, Step, Switch
from citadels_env.engine.districts import points
from citadels_env.engine.log import announce
from citadels_env.engine.phases import draft, turns
from citadels_env.engine.piles import add, holds
from citadels_env.engine.rules import scoring
from citadels_env.engine.state import NOBODY, State
from citadels_env.engine.table import holder, opponents, switched_on


@jit
def shows_killed_rank4(g: State) -> bool:
    return g.now.killed == CROWN_RANK and not switched_on(g, Switch.KILLED_RANK4_STAYS_HIDDEN)


@jit
def end_round(g: State) -> None:
    then(g, Step.NEXT_ROUND)
    if shows_killed_rank4(g) and holder(g, CROWN_RANK) != NOBODY:
        seat = holder(g, CROWN_RANK)
        clear_pending(g)
        turns.reveal(g, seat, CROWN_RANK)
        queen.pay_late(g)
        emperor.advise(g, seat)


@jit
def _show_vault(g: State, seat: int) -> None:
    announce(g, Happening.SHOW_VAULT, seat)
    for other in bits(opponents(g, seat)):
        if not holds(g.known[other, seat], District.SECRET_VAULT):
            add(g.known[other, seat], District.SECRET_VAULT)


@jit
def end_game(g: State) -> None:
    scoring.rank_players(g)
    for seat in range(g.players):
        if points.secret_vault(g, seat):
            _show_vault(g, seat)
        announce(g, Happening.SCORE, seat, amount=g.score[seat])
    announce(g, Happening.WIN, g.winner)
    clear_pending(g)
    g.turn.seat, g.turn.character = NOBODY, NO_CHARACTER
    ask(g, Decision.GAME_OVER)


@jit
def next_round(g: State) -> None:
    if g.completed or g.round_number >= g.max_rounds:
        end_game(g)
    else:
        draft.begin(g)
