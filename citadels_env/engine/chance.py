"""Random streams, in integer arithmetic so that a seed means the same game on every machine."""

import numpy as np

from citadels_env.compiling import Code, Record, field, jit, lowest, mix, popcount


class Stream(Record):
    counter: int = field(np.int64)


class Purpose(Code):
    """Each purpose has its own streams, so that what one player does leaves the next round's draft as it was."""

    CAST = 0
    DEAL = 1
    DRAFT = 2
    EFFECTS = 3
    BOT = 4
    WORLD = 5
    EPISODE = 6


@jit
def derive(seed: int, purpose: int, index: int = 0) -> int:
    """A seed of its own for one purpose, such as the draft of round `index`."""
    return mix(mix(mix(seed) ^ purpose) ^ index)


@jit
def draw_seed(rng: Stream) -> int:
    """63 random bits."""
    rng.counter += 1
    return mix(rng.counter)


@jit
def below(rng: Stream, bound: int) -> int:
    """A uniform integer from 0 to `bound - 1`, for a bound below 2**23."""
    return (draw_seed(rng) >> 23) * bound >> 40


@jit
def uniform(rng: Stream) -> float:
    """A uniform number in [0, 1), for bots."""
    return (draw_seed(rng) >> 10) / (1 << 53)


@jit
def one_of(rng: Stream, members: int) -> int:
    """A uniform member of a set of bits that is not empty."""
    for _ in range(below(rng, popcount(members))):
        members &= members - 1
    return lowest(members)
