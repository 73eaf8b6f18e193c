"""Drafts that fit a view, and how likely each model of the rivals was to make their picks."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from citadels_agents.champion.policies import Answers, Games, PolicyModel
from citadels_agents.champion.rollouts import World, Worlds
from citadels_agents.networks.sparse.forward import soften
from citadels_env import View
from citadels_env.bot_api import (
    RANK,
    RANKS,
    State,
    actions,
    entry,
    rewind_to_pick,
    sample_characters,
    sample_world,
)
from citadels_env.compiling import Ints, array_of, assign
from citadels_env.compiling.scratch import on_stack

SEEDS = 2**62
_DOUBT = 0.06  # the share of picks taken to be made at random, as no model of a rival is exact
_MOST_HANDS = 12  # tried for one pick

_Table = Annotated[Any, array_of(np.float64, 2)]
_new_state = on_stack(State)


@entry
def _sample_drafts(view: State, seat: int, latest: State, seed: int, worlds: Worlds) -> None:
    g = _new_state()
    for index in range(len(worlds)):
        sample_world(view, seat, g, seed + index)
        sample_characters(latest, g, g.rng)
        assign(worlds[index].secrets, g.secrets)


@entry
def _stage_picks(view: State, seat: int, worlds: Worlds, slots: Ints, seed: int, games: Games) -> None:
    g = _new_state()
    for index in range(len(games)):
        sample_world(view, seat, g, seed + index)
        assign(g.secrets, worlds[index % len(worlds)].secrets)
        rewind_to_pick(g, slots[index % len(worlds)], games[index])


@entry
def _add_chances(answers: Answers, temperature: float, chances: _Table) -> None:
    for index in range(len(answers)):
        answer = answers[index]
        soften(answer, temperature)
        for place in range(answer.count):
            chances[index % len(chances), RANK[actions.ARGUMENT[answer.legal[place]]]] += answer.chances[place]


def sample_drafts(view: View, latest: State, count: int, rng: np.random.Generator) -> np.ndarray:
    """[count] `World`s with only their secrets set. `latest` is the view's record, or one that knows more reveals."""
    worlds = np.zeros(count, World.dtype)
    _sample_drafts.unchecked(view.record, view.seat, latest, int(rng.integers(SEEDS)), worlds)
    return worlds


def rivals_picks(view: View, reached: int) -> np.ndarray:
    """The steps of the draft before `reached` at which a rival picked."""
    now = view.record.now
    steps = range(reached if now.drafted else 0)
    return np.array([slot for slot in steps if now.slot_keeps[slot] and now.slot_seat[slot] != view.seat], np.int64)


def likelihoods(
    view: View, worlds: np.ndarray, slots: np.ndarray, models: Sequence[PolicyModel], rng: np.random.Generator
) -> np.ndarray:
    """[world, seat, model] the chance that the seat, playing as the model does, made its picks at these steps.

    Many worlds share a pack, so each pack is put to the models once, with a few hands.
    """
    found = np.ones((len(worlds), view.players, len(models)))
    if not len(slots):
        return found
    seats = np.array(view.record.now.slot_seat)[slots]
    packs, ranks = (worlds["secrets"][name][:, slots].astype(np.int64) for name in ("slot_pack", "slot_rank"))
    first_picks = ranks @ np.triu(seats[:, None] == seats, 1)  # [world, step] of a seat that picks for the second time
    keys = (packs * RANKS + first_picks) * len(slots) + np.arange(len(slots))
    _, examples, kinds = np.unique(keys, return_index=True, return_inverse=True)
    hands = int(np.clip(len(worlds) // len(examples), 1, _MOST_HANDS))
    games, (world, step) = np.zeros(hands * len(examples), State.dtype), np.divmod(examples, len(slots))
    _stage_picks.unchecked(view.record, view.seat, worlds[world], slots[step], int(rng.integers(SEEDS)), games)
    for number, model in enumerate(models):
        chances = np.zeros((len(examples), RANKS))
        _add_chances.unchecked(model.answers(games, view.options), model.source.pick_temperature, chances)
        picked = (1 - _DOUBT) * chances[kinds.reshape(keys.shape), ranks] / hands + _DOUBT / np.bitwise_count(packs)
        for seat, column in zip(seats, picked.T, strict=True):
            found[:, seat, number] *= column
    return found


def resample(worlds: np.ndarray, weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Evenly spaced draws keep as many different drafts as the weights allow. Each gets its own cards and future."""
    cumulative = weights.cumsum()
    kept = worlds.take(cumulative.searchsorted((np.arange(count) + rng.random()) / count * cumulative[-1]), mode="clip")
    kept["seed"] = rng.integers(SEEDS, size=count)
    return kept
