"""A whole game from a view."""

from citadels_env.compiling import assign, entry
from citadels_env.engine.chance import Purpose, derive
from citadels_env.engine.play import resume
from citadels_env.engine.sampling.hands import sample_cards
from citadels_env.engine.sampling.roles import sample_characters, sample_markers
from citadels_env.engine.state import GAME_BYTES, State


@entry
def sample_world(view: State, seat: int, world: State, seed: int) -> None:
    """Write a game that `seat` cannot tell from the one behind `view`. The others' card memory is left empty."""
    assign(world, view, GAME_BYTES)
    world.seed = derive(seed, Purpose.WORLD)
    rng = world.rng
    rng.counter = derive(world.seed, Purpose.EFFECTS)
    world.draft_rng.counter = derive(world.seed, Purpose.DRAFT, view.round_number)
    sample_cards(view, seat, world, rng)
    sample_characters(view, world, rng)
    sample_markers(view, seat, world, rng)
    resume(world)
