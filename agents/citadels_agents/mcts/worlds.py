"""The worlds that simulations are played in: sampled from the view, leaning to the picks that suit each rival."""

from citadels_agents.heuristic.guessing import appeal
from citadels_agents.mcts.settings import Rollout, Settings
from citadels_agents.mcts.tree import Search
from citadels_env.compiling import assign, bits, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.chance import uniform
from citadels_env.engine.sampling.roles import sample_characters
from citadels_env.engine.sampling.world import sample_world
from citadels_env.engine.state import Secrets, State
from citadels_env.engine.table import characters_each

_DRAFTS = 4  # tried for each world
_new_secrets = on_stack(Secrets)


@jit
def weigh_picks(view: State, settings: Settings, search: Search) -> None:
    for seat in range(view.players):
        for rank in bits(view.ranks):
            search.appeal[seat, rank] = appeal(view, settings.reading, seat, rank)


@jit
def _has_hidden_picks(view: State) -> bool:
    for slot in range(view.now.slot):
        seat = view.now.slot_seat[slot]
        if (
            view.now.slot_keeps[slot]
            and seat != view.actor
            and (characters_each(view) > 1 or not view.now.revealed[seat])
        ):
            return True
    return False


@jit
def _likelihood(world: State, search: Search) -> float:
    """The chance that the searcher's rivals, shown these packs, would have made these picks."""
    chance = 1.0
    for slot in range(world.now.slot):
        seat = world.now.slot_seat[slot]
        if world.now.slot_keeps[slot] and seat != world.actor:
            total = 0.0
            for rank in bits(world.secrets.slot_pack[slot] or world.ranks):
                total += search.appeal[seat, rank]
            chance *= search.appeal[seat, world.secrets.slot_rank[slot]] / total
    return chance


@jit
def invent_world(view: State, settings: Settings, search: Search, world: State, seed: int) -> None:
    """Sample a world, and keep one of a few drafts for it, each in proportion to its likelihood."""
    sample_world(view, view.actor, world, seed)
    if settings.rollout == Rollout.RANDOM or settings.reading == 0 or not _has_hidden_picks(view):
        return
    kept, total = _new_secrets(), _likelihood(world, search)
    assign(kept, world.secrets)
    for _ in range(_DRAFTS - 1):
        sample_characters(view, world, world.rng)
        chance = _likelihood(world, search)
        total += chance
        if uniform(world.rng) * total < chance:
            assign(kept, world.secrets)
    assign(world.secrets, kept)
