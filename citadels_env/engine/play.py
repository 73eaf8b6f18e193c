"""Starting a game and stepping it: the engine's way in, from Python and from other compiled code."""

from citadels_env.compiling import entry, jit
from citadels_env.engine.asking import then
from citadels_env.engine.codes import Decision, Step
from citadels_env.engine.dispatch import carry_out, offer_choices, run_steps
from citadels_env.engine.phases.setup import Setup, deal, lay_table
from citadels_env.engine.state import SHORT_MENU, State

ILLEGAL = -1


@entry
def resume(g: State) -> None:
    """Run any step that is due, and list the legal actions of the decision that follows."""
    run_steps(g)
    offer_choices(g)


@entry
def advance(g: State, action: int) -> None:
    """Play an action that is known to be legal."""
    g.event_count = 0
    g.tally.steps += 1
    g.tally.forced_steps += g.legal_count == 1
    g.step = Step.CONTINUE_TURN
    carry_out(g.decision, g, action)
    resume(g)


@jit
def is_over(g: State) -> bool:
    return g.decision == Decision.GAME_OVER


@jit
def is_legal(g: State, action: int) -> bool:
    found = False
    for index in range(SHORT_MENU):
        found |= (g.legal[index] == action) & (index < g.legal_count)
    for index in range(SHORT_MENU, g.legal_count):
        found |= g.legal[index] == action
    return found


@entry
def try_action(g: State, action: int) -> int:
    """Play an action if it is legal. Returns how many events it logged, or ILLEGAL."""
    if not is_legal(g, action):
        return ILLEGAL
    advance(g, action)
    return g.event_count


@jit
def start(g: State) -> None:
    """Deal on a table that is laid, and go to the first pick."""
    deal(g)
    then(g, Step.NEXT_ROUND)
    resume(g)


@entry
def new_game(g: State, setup: Setup, seed: int) -> None:
    lay_table(g, setup, seed)
    start(g)
