"""Every way in which chance can decide one step of a two-player game.

In play, the seed and the deck's order settle chance beforehand. Here a trial run shows what a step draws. The seed and
the top of the deck are then arranged to give each outcome in turn, and the ordinary rules play it. A card is only ever
moved within its batch, whose order nobody knows.
"""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Record, array_of, assign, clear, entry, field, has_bit, jit
from citadels_env.engine.actions import NO_ACTION
from citadels_env.engine.cards import NO_DISTRICT, mask_of
from citadels_env.engine.codes import Happening
from citadels_env.engine.deck import batch_end, slot_at
from citadels_env.engine.phases.setup import Setup, lay_table
from citadels_env.engine.play import advance, start
from citadels_env.engine.state import DECK_SLOTS, GAME_BYTES, State

DEAL = NO_ACTION
"""The one move of a table that is only laid."""

Drafts = Annotated[Any, array_of(np.int64, 2)]
"""[rounds played, outcome] a seed for each way to discard characters in the next round. All are equally likely."""

_DRAWS = mask_of((Happening.DEAL, Happening.DRAW, Happening.GAIN_CARDS))


class Dice(Record):
    """What chance decides in one step."""

    drawn: int = field(np.int16)  # cards
    starts_draw: list[bool] = field(np.int8, DECK_SLOTS)  # [depth]
    drafts: int = field(np.int16)  # the ways to discard characters; 0 unless a round begins
    draft: int = field(np.int16)  # the one that is arranged


@entry
def lay_undealt(g: State, setup: Setup) -> None:
    """A table before the deal, whose deck is one batch."""
    g.logging = True
    lay_table(g, setup, 0)
    for depth in range(1, g.deck_size):
        g.deck_joined[slot_at(g, depth)] = True
    g.legal_count, g.legal[0] = 1, DEAL


@entry
def play_into(g: State, move: int, after: State) -> None:
    """Play a legal action, or the deal, on a copy of the game."""
    assign(after, g, GAME_BYTES)
    if move == DEAL:
        start(after)
    else:
        advance(after, move)


@jit
def _card(g: State, depth: int) -> int:
    return g.deck[slot_at(g, depth)]


@jit
def _drawn_with_the_last(g: State, dice: Dice, depth: int) -> bool:
    """Whether this card and the one above it come from one batch in one draw, so that their order means nothing."""
    return not dice.starts_draw[depth] and g.deck_joined[slot_at(g, depth)] != 0


@jit
def _bring_up(g: State, depth: int, least: int) -> bool:
    """Move the lowest district that is at least `least` to this depth, from the rest of its batch."""
    found, lowest = depth, NO_DISTRICT
    for other in range(depth, batch_end(g, depth)):
        if least <= _card(g, other) < lowest:
            found, lowest = other, _card(g, other)
    here, there = slot_at(g, depth), slot_at(g, found)
    g.deck[here], g.deck[there] = g.deck[there], g.deck[here]
    g.deck_known_to[here], g.deck_known_to[there] = g.deck_known_to[there], g.deck_known_to[here]
    return lowest != NO_DISTRICT


@jit
def _lowest_cards(g: State, dice: Dice, start: int) -> bool:
    """Arrange the lowest cards from this depth on, with those of each draw in rising order. False if there are none."""
    for depth in range(start, dice.drawn):
        if not _bring_up(g, depth, _card(g, depth - 1) if _drawn_with_the_last(g, dice, depth) else 0):
            return False
    return True


@jit
def _next_cards(g: State, dice: Dice) -> bool:
    """Count upwards, with the drawn cards as digits."""
    for depth in range(dice.drawn - 1, -1, -1):
        if _bring_up(g, depth, _card(g, depth) + 1) and _lowest_cards(g, dice, depth + 1):
            return True
    return False


@entry
def first_outcome(g: State, move: int, after: State, dice: Dice, drafts: Drafts) -> None:
    """Find what chance decides in a move, arrange the game for the first outcome, and play that into `after`."""
    play_into(g, move, after)
    clear(dice)
    for index in range(after.event_count):
        if has_bit(_DRAWS, after.events[index].kind):
            dice.starts_draw[dice.drawn] = True
            dice.drawn += after.events[index].amount
    if after.round_number > g.round_number:
        dice.drafts, g.seed = drafts.shape[1], drafts[g.round_number, 0]
    if dice.drawn or dice.drafts:
        _lowest_cards(g, dice, 0)
        play_into(g, move, after)


@entry
def next_outcome(g: State, move: int, after: State, dice: Dice, drafts: Drafts) -> bool:
    """Go on to the move's next outcome, if it has one."""
    dice.draft += 1
    if dice.draft >= dice.drafts:
        dice.draft = 0
        if not _next_cards(g, dice):
            return False
    if dice.drafts:
        g.seed = drafts[g.round_number, dice.draft]
    play_into(g, move, after)
    return True


@entry
def probability(g: State, dice: Dice) -> float:
    """That of the outcome for which the game is arranged."""
    chance, together, alike = 1 / max(1, dice.drafts), 0, 0
    for depth in range(dice.drawn):
        end, copies = batch_end(g, depth), 0
        for other in range(depth, end):
            copies += _card(g, other) == _card(g, depth)
        follows = _drawn_with_the_last(g, dice, depth)
        together = together + 1 if follows else 1
        alike = alike + 1 if follows and _card(g, depth) == _card(g, depth - 1) else 1
        chance *= copies / (end - depth) * together / alike  # The last ratio counts the orders of one draw's cards.
    return chance
