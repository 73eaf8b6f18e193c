"""A sparse network inside compiled loops and searches, which carry it as a `BotData`."""

from typing import Any

import numpy as np

from citadels_agents.networks.sparse.forward import Verdict, evaluate, new_answer, observe, place_drawn, soften
from citadels_agents.networks.sparse.kernels import Vector
from citadels_agents.networks.sparse.plan import PLAN_FLOATS, LayerPlan
from citadels_env.bot_api import BotData, State, Stream, sparse_layout, uniform
from citadels_env.compiling import Floats, Record, entry, field
from citadels_env.compiling.scratch import laid_over, on_stack
from citadels_env.compiling.vectors import floats_at


class _Room(Record):
    observation: Any = field(np.int16, sparse_layout.LENGTH)


_new_room, _plan_of = on_stack(_Room), laid_over(LayerPlan)


def packed(plan: LayerPlan, weights: np.ndarray) -> BotData:
    """The plan, and then the weights."""
    head = bytes(plan.data).ljust(4 * PLAN_FLOATS, b"\0")
    return BotData(np.concatenate([np.frombuffer(head, np.float32), weights]))


@entry
def consult(network: Vector, g: State, answer: Verdict) -> None:
    """What a packed network makes of the actor's view."""
    plan, observation = _plan_of(network), _new_room().observation[:]
    observe(plan, g, g.actor, observation)
    evaluate(plan, network[PLAN_FLOATS:], observation, answer)


@entry
def weigh(network: Vector, g: State, temperature: float, answer: Verdict) -> None:
    """As `consult`, with the chances."""
    consult(network, g, answer)
    soften(answer, temperature)


@entry
def choose(view: State, parameters: Floats, rng: Stream) -> int:
    """The parameters are the temperature, and where the network is."""
    answer = new_answer()
    weigh(floats_at(int(parameters[1]), int(parameters[2])), view, parameters[0], answer)
    return answer.legal[place_drawn(answer, uniform(rng))]
