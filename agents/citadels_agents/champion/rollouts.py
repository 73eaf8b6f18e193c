"""Playing a world on to the next round's picks, where the network's value judges it, or else to its end."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from citadels_agents.champion.policies import Answers, Games, PolicyModel, Sources, ask, sources_of
from citadels_agents.networks.sparse.forward import Verdict
from citadels_agents.search.obvious import obvious_move
from citadels_agents.threads import in_shares
from citadels_env import View
from citadels_env.bot_api import (
    MAX_SEATS,
    NO_ACTION,
    Decision,
    Purpose,
    Secrets,
    State,
    advance,
    bit,
    copy_game,
    derive,
    entry,
    has_bit,
    is_legal,
    is_over,
    jit,
    sample_world,
)
from citadels_env.compiling import Record, array_of, assign, field, mix
from citadels_env.compiling.scratch import on_stack
from citadels_env.options import MAX_ROUNDS

JUDGE, OWN, FIRST_RIVAL = range(3)
"""Among a search's policies: the one whose value is used, the searcher's own, and then the models of its rivals."""
NOTHING = 127  # is asked
MAX_STEPS = 12  # of a plan

_QUANTILES = 1024
_GUMBEL = -np.log(-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES))
_new_state = on_stack(State)


class World(Record):
    """What is needed to invent a game, and its players."""

    seed: int = field(np.int64)
    secrets: Secrets = field(Secrets)
    policy: Any = field(np.int8, MAX_SEATS)


class Playout(Record):
    policy: Any = field(np.int8, MAX_SEATS)
    plan: Any = field(np.int16, MAX_STEPS + 1)  # the searcher's moves in this turn, and then NO_ACTION
    planned: int = field(np.int8)  # how many of those it has made
    last_round: int = field(np.int64)  # to be played before the game is judged
    asked: int = field(np.int8)  # the policy for which Python has to answer before it goes on, or NOTHING
    judged: int = field(np.int64)  # bits: seats
    chances: Any = field(np.float64, MAX_SEATS)  # of winning


Worlds = Annotated[Any, array_of(World)]
Plans = Annotated[Any, array_of(np.int64, 2)]
Rollouts = Annotated[Any, array_of(Playout)]


@jit
def _seed_of_choice(g: State) -> int:
    """Common random numbers: a like choice in another branch of the same world gets the same seed."""
    turn = g.turn
    stage = turn.gathered + 2 * turn.took_income + 4 * turn.builds + 32 * turn.ability_uses + 256 * g.chosen.total
    about = ((stage * 256 + g.decision) * MAX_SEATS + g.actor) * (MAX_ROUNDS + 1) + g.round_number
    return derive(g.seed, Purpose.BOT, about)


@jit
def _sampled(answer: Verdict, temperature: float, seed: int) -> int:
    """By the Gumbel-max trick, so that a small change in the logits seldom changes the action."""
    best, most = 0, -np.inf
    for place in range(answer.count):
        score = answer.logits[place] + (temperature + 1e-6) * _GUMBEL[mix(seed ^ answer.legal[place]) % _QUANTILES]
        if score > most:
            best, most = place, score
    return answer.legal[best]


@jit
def _has_answer(g: State, rollout: Playout, policy: int, sources: Sources, answer: Verdict) -> bool:
    if sources[policy].address:
        ask(sources[policy], g, _seed_of_choice(g), answer)
        return True
    rollout.asked = NOTHING if rollout.asked == policy else policy
    return rollout.asked == NOTHING


@jit
def _follows_plan(g: State, view: State, rollout: Playout) -> bool:
    """A plan waits while its next move is not legal, and lapses with the turn."""
    action = rollout.plan[rollout.planned]
    is_same_turn = g.actor == view.actor and g.now.called == view.now.called and g.round_number == view.round_number
    return action != NO_ACTION and is_same_turn and is_legal(g, action)


@jit
def _play_on(g: State, view: State, rollout: Playout, sources: Sources, answer: Verdict) -> None:
    """Until every seat is judged, the game ends, or Python has to answer.

    In later rounds the judge plays the rivals, as its value assumes. A weak model would make a whole game look easy.
    """
    while not is_over(g):
        is_modelled = g.round_number == view.round_number or g.actor == view.actor
        policy, action, is_known = rollout.policy[g.actor] if is_modelled else JUDGE, NO_ACTION, False
        is_due = g.round_number > rollout.last_round and g.decision == Decision.PICK
        if _follows_plan(g, view, rollout):
            action = rollout.plan[rollout.planned]
            rollout.planned += 1
        elif is_due and not has_bit(rollout.judged, g.actor):
            if not _has_answer(g, rollout, JUDGE, sources, answer):
                return
            rollout.chances[g.actor] = (answer.value * (g.players - 1) + 1) / g.players
            rollout.judged |= bit(g.actor)
            if rollout.judged == bit(g.players) - 1:
                return
            is_known = sources[policy].address == sources[JUDGE].address != 0
        elif g.legal_count == 1 or not sources[policy].bot:
            action = obvious_move(g)
        if action == NO_ACTION:
            if not (is_known or _has_answer(g, rollout, policy, sources, answer)):
                return
            source = sources[policy]
            temperature = source.pick_temperature if g.decision == Decision.PICK else source.temperature
            action = _sampled(answer, temperature, _seed_of_choice(g))
            if not is_legal(g, action):
                raise ValueError("a compiled bot chose an illegal action")
        advance(g, action)
    for seat in range(g.players):
        rollout.chances[seat] = seat == g.winner


@entry
def _start(
    view: State, worlds: Worlds, plans: Plans, sources: Sources, games: Games, rollouts: Rollouts, answers: Answers
) -> None:
    """Play each plan in each world. The last three arrays are in the order [world, plan].

    If Python will never be asked, one game and one answer will do for all.
    """
    world = _new_state()
    for number in range(len(worlds)):
        sample_world(view, view.actor, world, worlds[number].seed)
        assign(world.secrets, worlds[number].secrets)
        for place in range(len(plans)):
            index = number * len(plans) + place
            g, rollout = games[index % len(games)], rollouts[index]
            copy_game(world, g)
            for step in range(MAX_STEPS + 1):
                rollout.plan[step] = plans[place, step] if step < plans.shape[1] else NO_ACTION
            for seat in range(MAX_SEATS):
                rollout.policy[seat] = worlds[number].policy[seat]
            rollout.asked = NOTHING
            _play_on(g, view, rollout, sources, answers[index % len(answers)])


@entry
def _go_on(view: State, sources: Sources, games: Games, rollouts: Rollouts, answers: Answers) -> None:
    """After Python has answered all that was asked."""
    for index in range(len(rollouts)):
        if rollouts[index].asked != NOTHING:
            _play_on(games[index], view, rollouts[index], sources, answers[index])


def simulate(
    view: View,
    policies: Sequence[PolicyModel],
    worlds: np.ndarray,
    plans: np.ndarray,
    threads: int,
    to_the_end: bool = False,
) -> np.ndarray:
    """[world, plan, seat] chances of winning, for [plan] single actions or [plan, step] several.

    They do not depend on `threads`.
    """
    sources, rollouts = sources_of(policies), np.zeros((len(worlds), len(plans)), Playout.dtype)
    rollouts["last_round"] = MAX_ROUNDS if to_the_end else view.round
    plans = np.ascontiguousarray(plans).reshape(len(plans), -1)
    is_compiled = sources["address"].all()

    def work(share: slice) -> None:
        mine = rollouts[share].reshape(-1)
        games, answers = (np.zeros(1 if is_compiled else len(mine), kind.dtype) for kind in (State, Verdict))
        _start.unchecked(view.record, worlds[share], plans, sources, games, mine, answers)
        while not is_compiled and len(asked := np.setdiff1d(mine["asked"], NOTHING)):
            for policy in asked:
                waiting = mine["asked"] == policy
                answers[waiting] = policies[policy].answers(games[waiting], view.options)
            _go_on.unchecked(view.record, sources, games, mine, answers)

    in_shares(work, len(worlds), threads if is_compiled else 1)
    chances = rollouts["chances"][:, :, : view.players]
    # One seat wins, so what the seats' estimates sum to beyond 1 is error.
    return chances - (chances.sum(axis=2, keepdims=True) - 1) / view.players
