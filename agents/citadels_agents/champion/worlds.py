"""The worlds to search in: sampled from the view, and favoured as the network would have made their hidden picks."""

import math

import numpy as np

from citadels_agents.champion.arrays import Evaluator, Table
from citadels_env import View
from citadels_env.compiling import Floats, assign, bit, bits, clear, entry, jit
from citadels_env.engine.actions import ACTION_COUNT, PICK
from citadels_env.engine.asking import ask, clear_pending
from citadels_env.engine.cards import NO_CHARACTER
from citadels_env.engine.codes import Decision
from citadels_env.engine.encoding import Encoding, write_mask, write_observation
from citadels_env.engine.loops.batch import Masks, Matrix
from citadels_env.engine.play import resume
from citadels_env.engine.sampling.world import sample_world
from citadels_env.engine.state import GAME_BYTES, NOBODY, State, States
from citadels_env.observations import Encoder

_CANDIDATES = 4  # sampled for each world that is kept
_DOUBT = 0.1  # the share of picks taken to be made at random, as the opponents need not play like the network
_SEEDS = 2**62


@entry
def _sample(view: State, seed: int, worlds: States) -> None:
    for index in range(len(worlds)):
        sample_world(view, view.actor, worlds[index], seed + index)


@jit
def _rewind(world: State, slot: int, g: State) -> None:
    """Write the world as it stood at this pick, but with the gold, hands and cities of now."""
    assign(g, world, GAME_BYTES)
    clear(g.now)
    clear(g.secrets)
    clear(g.turn)
    clear_pending(g)
    g.turn.seat, g.turn.character = NOBODY, NO_CHARACTER
    g.completed, g.first_completed = 0, NOBODY
    g.now.face_up, g.now.drafted, g.now.slot, g.now.slots = world.now.face_up, True, slot, slot + 1
    seat, g.crown = world.now.slot_seat[slot], world.now.slot_seat[1]
    for earlier in range(slot + 1):
        g.now.slot_seat[earlier], g.now.slot_keeps[earlier] = (
            world.now.slot_seat[earlier],
            world.now.slot_keeps[earlier],
        )
        g.secrets.slot_pack[earlier] = world.secrets.slot_pack[earlier]
        if earlier < slot and g.now.slot_seat[earlier] == seat:
            g.secrets.slot_rank[earlier] = world.secrets.slot_rank[earlier]
            g.secrets.characters[seat] |= bit(g.secrets.slot_rank[earlier]) if g.now.slot_keeps[earlier] else 0
    ask(g, Decision.PICK, seat)
    resume(g)


@entry
def _observe_pick(worlds: States, slot: int, g: State, encoding: Encoding, observations: Matrix, masks: Masks) -> None:
    for index in range(len(worlds)):
        _rewind(worlds[index], slot, g)
        write_observation(g, g.actor, encoding, observations[index])
        write_mask(g, g.actor, masks[index])


@entry
def _weigh_pick(worlds: States, slot: int, logits: Table, weights: Floats) -> None:
    for index in range(len(worlds)):
        world = worlds[index]
        picked = logits[index, PICK + world.cast[world.secrets.slot_rank[slot]]]
        odds, choices = 0.0, 0
        for rank in bits(world.secrets.slot_pack[slot]):
            odds += math.exp(min(logits[index, PICK + world.cast[rank]] - picked, 50.0))
            choices += 1
        weights[index] *= (1 - _DOUBT) / odds + _DOUBT / choices


def _hidden_picks(view: View) -> list[int]:
    """The slots of the draft in which an opponent picked, if it has a character still to show."""
    now = view.record.now
    picks = [(slot, int(now.slot_seat[slot])) for slot in range(now.slot if now.drafted else 0) if now.slot_keeps[slot]]
    seats = [seat for _, seat in picks]
    return [
        slot for slot, seat in picks if seat != view.seat and int(now.revealed[seat]).bit_count() < seats.count(seat)
    ]


def likely_worlds(
    view: View, count: int, rng: np.random.Generator, evaluate: Evaluator, encoder: Encoder
) -> np.ndarray:
    """[count] games that the seat cannot tell from the real one."""
    slots = _hidden_picks(view)
    worlds = np.empty(count * _CANDIDATES if slots else count, State.dtype)
    _sample.unchecked(view.record, int(rng.integers(_SEEDS)), worlds)
    if not slots:
        return worlds
    weights = np.ones(len(worlds))
    observations = np.empty((len(worlds), encoder.layout.size), np.float32)
    masks = np.empty((len(worlds), ACTION_COUNT), np.int8)
    for slot in slots:
        _observe_pick.unchecked(worlds, slot, State(), encoder.record, observations, masks)
        _weigh_pick.unchecked(worlds, slot, evaluate(observations, masks)[0], weights)
    # Evenly spaced draws keep as many different worlds as the weights allow. Copies get futures of their own.
    cumulative = weights.cumsum()
    kept = worlds.take(cumulative.searchsorted((np.arange(count) + rng.random()) / count * cumulative[-1]), mode="clip")
    kept["seed"] = rng.integers(_SEEDS, size=count)
    return kept
