"""Playing games again, and writing down each real choice as its seat saw it."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Ints, Record, array_of, entry, field
from citadels_env.engine.encoding import write_mask
from citadels_env.engine.loops.batch import BatchSettings, Masks, Matrix, Scores, observe
from citadels_env.engine.loops.bots import Bots, Parameters, SeatedBots, bot_choice, seed_bots
from citadels_env.engine.loops.games import Lineups
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.play import advance, is_legal, is_over, new_game
from citadels_env.engine.state import State


class Cursor(Record):
    """How far the games have got."""

    game: int = field(np.int64)
    step: int = field(np.int64)  # 0 before the game is dealt
    seating: SeatedBots = field(SeatedBots)


class Choice(Record):
    game: int = field(np.int64)
    step: int = field(np.int32)
    action: int = field(np.int16)
    seat: int = field(np.int8)


Choices = Annotated[Any, array_of(Choice)]
Moves = Annotated[Any, array_of(np.int16)]
Wanted = Annotated[Any, array_of(np.bool_, 2)]  # [game, seat]


@entry
def write_choices(
    setup: Setup,
    settings: BatchSettings,
    seeds: Ints,
    lineups: Lineups,
    wanted: Wanted,
    moves: Moves,
    starts: Ints,
    scores: Scores,
    bots: Bots,
    parameters: Parameters,
    cursor: Cursor,
    g: State,
    view: State,
    choices: Choices,
    observations: Matrix,
    masks: Masks,
) -> int:
    """Play on for as many real choices as `choices` holds, and return how many were a wanted seat's.

    A game's moves are `moves[starts[game]:starts[game + 1]]` or, if there are none, those of its line-up. A game that
    does not end with its `scores` raises a ValueError, and the cursor stays on it.
    """
    rows, room = 0, len(choices)
    while room and cursor.game < len(seeds):
        game = cursor.game
        if cursor.step == 0:
            new_game(g, setup, seeds[game])
            for seat in range(g.players):
                cursor.seating.bot[seat] = lineups[game, seat]
            seed_bots(cursor.seating, seeds[game])
        place = starts[game] + cursor.step
        if starts[game] == starts[game + 1]:
            action = bot_choice(g, view, cursor.seating, bots, parameters)
        elif place < starts[game + 1] and is_legal(g, moves[place]):
            action = moves[place]
        else:
            raise ValueError("its moves do not fit it")
        if g.legal_count > 1:
            room -= 1
            if wanted[game, g.actor]:
                choice = choices[rows]
                choice.game, choice.step, choice.action, choice.seat = game, cursor.step, action, g.actor
                observe(g, g.actor, settings, observations[rows])
                write_mask(g, g.actor, masks[rows])
                rows += 1
        advance(g, action)
        cursor.step += 1
        if is_over(g):
            for seat in range(g.players):
                if g.score[seat] != scores[game, seat]:
                    raise ValueError("it ends with other scores")
            cursor.game, cursor.step = game + 1, 0
    return rows
