"""Random games with every invariant checked at every step, in compiled code.

    NUMBA_BOUNDSCHECK=1 python -m tests.env.stress 1000000

Game number n has seed n, and options that follow from n, so a failure can be replayed with `Game`. Every second
set of options has random house rules; with `--house-rules`, all do.
"""

import argparse
import random
from contextlib import suppress

import numpy as np

from citadels_env import ACTIONS, GameOptions
from citadels_env.catalogue.presets import PRESETS, RULE_SETS, SWITCHES
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.compiling import Code, Ints, bit, bits, entry, has_bit, jit
from citadels_env.engine.cards import ALL_BASICS, DISTRICTS, NO_DISTRICT
from citadels_env.engine.chance import Stream, below
from citadels_env.engine.deck import slot_at
from citadels_env.engine.encoding import Encoding, Vector, write_observation
from citadels_env.engine.knowledge import write_view
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.piles import Pile, beyond, copies
from citadels_env.engine.play import advance, is_over, new_game
from citadels_env.engine.sampling.world import sample_world
from citadels_env.engine.sparse import layout, write_sparse
from citadels_env.engine.state import IN_DECK, PILES, State
from citadels_env.house_rules import DISTRICT_LIMITS, RULES
from citadels_env.observations import encoder_for
from citadels_env.options import UNIQUE_NAMES

GAMES_PER_OPTIONS = 20


class Fault(Code):
    NONE = 0
    CARD_LOST_OR_MADE = 1
    NEGATIVE_GOLD = 2
    DEAD_END = 3
    ACTIONS_OUT_OF_ORDER = 4
    FALSE_MEMORY = 5
    COIN_WITHOUT_DISTRICT = 6
    CHARACTER_HELD_TWICE = 7
    WRONG_PILE_SIZE = 8
    NEGATIVE_PRICE = 9
    OBSERVATION_OUT_OF_RANGE = 10


@jit
def _count(pile: Pile, counts: Ints) -> bool:
    total = 0
    for district in bits(pile.kinds):
        counts[district] += copies(pile, district)
        total += copies(pile, district)
    return total == pile.total


@jit
def _card_fault(g: State, counts: Ints) -> int:
    for district in range(DISTRICTS):
        counts[district] = 0
    sizes_right = True
    for pile in range(PILES):
        sizes_right &= _count(g.piles[pile], counts)
    for seat in range(g.players):
        sizes_right &= _count(g.city[seat], counts)
    marks = 0
    for depth in range(g.deck_size):
        counts[g.deck[slot_at(g, depth)]] += 1
        for seat in bits(g.deck_known_to[slot_at(g, depth)]):
            marks += 1
            if not has_bit(g.known[seat, IN_DECK].kinds, g.deck[slot_at(g, depth)]):
                return Fault.FALSE_MEMORY
    for seat in range(g.players):
        marks -= g.known[seat, IN_DECK].total
    if g.pending.district != NO_DISTRICT:
        counts[g.pending.district] += 1
    for district in range(DISTRICTS):
        if counts[district] != copies(g.numbers.box, district) * has_bit(ALL_BASICS | g.uniques, district):
            return Fault.CARD_LOST_OR_MADE
    return Fault.FALSE_MEMORY if marks else Fault.NONE if sizes_right else Fault.WRONG_PILE_SIZE


@entry
def find_fault(g: State, counts: Ints) -> int:
    held = g.now.face_up
    for seat in range(g.players):
        if g.gold[seat] < 0 or g.tax_pot < 0:
            return Fault.NEGATIVE_GOLD
        if beyond(g.beautified[seat], g.city[seat]):
            return Fault.COIN_WITHOUT_DISTRICT
        if held & g.secrets.characters[seat] or g.now.revealed[seat] & ~g.secrets.characters[seat]:
            return Fault.CHARACTER_HELD_TWICE
        held |= g.secrets.characters[seat]
        for pile in range(PILES):
            if g.known[seat, pile].kinds and beyond(g.known[seat, pile], g.piles[pile]):
                return Fault.FALSE_MEMORY
    if g.pending.price < 0:
        return Fault.NEGATIVE_PRICE
    if (g.legal_count == 0) != is_over(g):
        return Fault.DEAD_END
    for index in range(1, g.legal_count):
        if g.legal[index - 1] >= g.legal[index]:
            return Fault.ACTIONS_OUT_OF_ORDER
    return _card_fault(g, counts)


@jit
def _in_range(seen: Vector, listed: layout.Numbers) -> bool:
    fits = listed[len(listed) - 1] == 0
    for value in seen:
        fits &= (value >= 0) & (value <= 1)
    for number in listed:
        fits &= (number >= 0) & (number < layout.SIZE)
    return fits


@entry
def play_checked(
    setup: Setup,
    seed: int,
    g: State,
    view: State,
    world: State,
    rng: Stream,
    counts: Ints,
    encoding: Encoding,
    seen: Vector,
    listed: layout.Numbers,
    used: Ints,
) -> int:
    """Play one game. Now and then, sample a world and write the observations, and check those too."""
    g.logging = True
    g.event_count = 0
    new_game(g, setup, seed)
    rng.counter = seed * bit(20)
    while True:
        fault = find_fault(g, counts)
        if fault == Fault.NONE and below(rng, 16) == 0:
            seat = below(rng, g.players)
            write_view(g, seat, view)
            sample_world(view, seat, world, rng.counter)
            fault = find_fault(world, counts)
            write_observation(g, seat, encoding, seen)
            write_sparse(g, seat, listed)
            fault = fault if _in_range(seen, listed) else Fault.OBSERVATION_OUT_OF_RANGE
        if fault != Fault.NONE or is_over(g):
            return fault
        action = g.legal[below(rng, g.legal_count)]
        used[action] += 1
        advance(g, action)


def _number(rng, least, most):
    """Often an end of the range, and otherwise mostly small."""
    return rng.choice([least, most, rng.randint(least, most), *[rng.randint(least, min(most, 8))] * 3])


def _house_rules(rng):
    """A few rules or many, which may well not fit the table."""
    share, districts = rng.choice([0.1, 0.5, 1]), {}
    for name in DISTRICT_NAMES:
        limits = DISTRICT_LIMITS | ({"copies": 1} if name in UNIQUE_NAMES else {})
        keys = ["copies"] if name == "secret_vault" else limits
        districts[name] = {key: _number(rng, 0, limits[key]) for key in keys if rng.random() < share}
    rules = {key: _number(rng, rule.least, rule.most) for key, rule in RULES.items() if rng.random() < max(share, 0.3)}
    return rules | {"districts": districts}


def random_options(number, house_rules=False):
    """Any table size, cast, uniques and rules, and if asked any house rules that are accepted."""
    rng = random.Random(number)
    players = 2 + number % 7
    cast = rng.choice(["random"] * 3 * len(PRESETS) + list(PRESETS))
    options = {
        "players": players,
        "cast": cast,
        "uniques": "random" if cast == "random" else rng.choice([None, "random"]),
        "rank9": None if players in (2, 3, 8) else rng.choice([None, True, False]),
        "crown": None,  # With every option spelt out, a rule may be idle.
        "rules": rng.choice([*RULE_SETS, {switch: rng.random() < 0.5 for switch in SWITCHES}]),
        "max_rounds": rng.choice([100] * 9 + [3]),
    }
    while house_rules:
        with suppress(ValueError):
            return options | {"house_rules": GameOptions(**options, house_rules=_house_rules(rng)).house_rules}
    return options


def run(games, only_house_rules=False):
    """Returns how often each action was played."""
    encoder = encoder_for("universal", GameOptions())
    scratch = State(), State(), State(), Stream(), np.zeros(DISTRICTS, np.int64)
    scratch += encoder.record, np.zeros(encoder.layout.size, np.float32), np.zeros(layout.LENGTH, np.int16)
    used = np.zeros(len(ACTIONS), np.int64)
    for seed in range(games):
        if seed % GAMES_PER_OPTIONS == 0:
            number = seed // GAMES_PER_OPTIONS
            options = random_options(number, house_rules=only_house_rules or number % 2 == 1)
            setup = GameOptions(**options).setup
        try:
            fault = Fault(play_checked(setup, seed, *scratch, used))
            assert fault == Fault.NONE, fault.name
        except Exception as error:
            error.add_note(f"seed {seed}, options {options}, step {scratch[0].tally.steps}")
            raise
    return used


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("games", type=int)
    parser.add_argument("--house-rules", action="store_true")
    arguments = parser.parse_args()
    counts = run(arguments.games, arguments.house_rules)
    unused = [str(action) for action in ACTIONS if not counts[action]]
    print(f"{arguments.games:,} games, {counts.sum():,} steps, no fault. Actions never played: {unused or 'none'}")
