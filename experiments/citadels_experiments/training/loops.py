"""The compiled loops that play a rollout's games and write down the learner's decisions.

A game depends only on its number, the seed and who plays it: each seat draws from a random stream of its own. So
`play_alone`, which plays one game after another, and `deal`, `look` and `move`, with which Python steps many side by
side, give the same samples.
"""

from typing import Annotated, Any

import numpy as np

from citadels_agents.networks.sparse.acting import decide
from citadels_agents.networks.sparse.forward import new_answer, place_drawn, soften
from citadels_env.bot_api import MAX_LEGAL, MAX_SEATS, Purpose, State, advance, derive, is_over, payoff, uniform
from citadels_env.compiling import Code, Ints, Record, array_of, atomics, clear, entry, field, jit
from citadels_env.compiling.hardware import prefetch
from citadels_env.compiling.scratch import on_stack
from citadels_env.loop_api import (
    NO_BOT,
    BatchSettings,
    Bots,
    Parameters,
    SeatedBots,
    Setup,
    Vector,
    bot_choice,
    new_game,
    observe,
    seed_bots,
    was_cut_short,
    write_secrets,
)

OVER = -1  # in place of the seat to decide
NO_ROOM = -1


class Terms(Record):
    """What holds for all the games of one rollout."""

    seed: int = field(np.int64)
    settings: BatchSettings = field(BatchSettings)
    score_bonus: float = field(np.float64)


class SeatingRow(Record):
    setup: Setup = field(Setup)
    bot: list[int] = field(np.int16, MAX_SEATS)


class GameInPlay(Record):
    state: State = field(State)
    seating: SeatedBots = field(SeatedBots)
    number: int = field(np.int64)


class GameEnding(Record):
    winner: int = field(np.int8)
    truncated: bool = field(np.bool_)
    score: list[float] = field(np.float32, MAX_SEATS)
    reward: list[float] = field(np.float32, MAX_SEATS)


class Sample(Record):
    start: int = field(np.int64)  # of its legal actions and their log-probabilities, which lie end to end in two lists
    draw: float = field(np.float64)  # in [0, 1), which picks the action
    game: int = field(np.int32)
    value: float = field(np.float32)
    count: int = field(np.int16)  # of legal actions
    place: int = field(np.int16)  # among them, of the one that was taken
    seat: int = field(np.int16)


class Left(Code):
    """The counts that the threads of `play_alone` share."""

    GAMES = 0
    SAMPLES = 1


Rows = Annotated[Any, array_of(SeatingRow)]
Games = Annotated[Any, array_of(GameInPlay)]
Endings = Annotated[Any, array_of(GameEnding)]
Samples = Annotated[Any, array_of(Sample)]
Matrix = Annotated[Any, array_of(np.float32, 2)]  # a sparse observation is int16s, passed as half as many floats
Actions = Annotated[Any, array_of(np.int16)]

_new_state = on_stack(State)


@entry
def take_seats(seating: SeatedBots, rows: Rows, row: int, seed: int) -> None:
    seed_bots(seating, seed)
    for seat in range(MAX_SEATS):
        seating.bot[seat] = rows[row].bot[seat]


@jit
def _deal(terms: Terms, rows: Rows, order: Ints, number: int, game: GameInPlay) -> None:
    """The games go round the rows in this `order`."""
    row = order[number % len(order)]
    game.number = number
    new_game(game.state, rows[row].setup, derive(terms.seed, Purpose.EPISODE, number))
    take_seats(game.seating, rows, row, game.state.seed)


@jit
def _play_on(terms: Terms, bots: Bots, parameters: Parameters, endings: Endings, game: GameInPlay, view: State) -> int:
    """Play forced moves and those of compiled bots. Returns the seat that must decide then, or OVER."""
    g = game.state
    while not is_over(g):
        if g.legal_count > 1 and game.seating.bot[g.actor] == NO_BOT:
            return g.actor
        advance(g, bot_choice(g, view, game.seating, bots, parameters))
    ending, total = endings[game.number], 0
    ending.winner, ending.truncated = g.winner, was_cut_short(g)
    for seat in range(g.players):
        total += g.score[seat]
    for seat in range(g.players):
        lead = g.score[seat] - (total - g.score[seat]) / (g.players - 1)
        ending.score[seat] = g.score[seat]
        ending.reward[seat] = payoff(g, seat, terms.settings.reward) + terms.score_bonus * lead
    return OVER


@jit
def _look(
    terms: Terms,
    actor: Vector,
    game: GameInPlay,
    start: int,
    sample: Sample,
    observation: Vector,
    secrets: Vector,
    legal: Actions,
    log_probs: Vector,
) -> None:
    """Write down a decision. Unless the `actor` is empty, that network makes it too."""
    g, answer = game.state, new_answer()
    sample.game, sample.seat, sample.start, sample.count = game.number, g.actor, start, g.legal_count
    sample.draw = uniform(game.seating.rng[g.actor])
    for place in range(g.legal_count):
        legal[start + place] = g.legal[place]
    if len(secrets):
        write_secrets(g, g.actor, terms.settings.encoding, secrets)
    if not len(actor):
        observe(g, g.actor, terms.settings, observation)
        return
    decide(actor, g, observation.view(np.int16), answer)
    certain = soften(answer, 1.0)
    sample.place, sample.value = place_drawn(answer, sample.draw), answer.value
    for place in range(answer.count):
        log_probs[start + place] = answer.logits[place] - certain


@entry
def play_alone(
    terms: Terms,
    rows: Rows,
    order: Ints,
    bots: Bots,
    parameters: Parameters,
    endings: Endings,
    actor: Vector,
    samples: Samples,
    observations: Matrix,
    secrets: Matrix,
    legal: Actions,
    log_probs: Vector,
    games: Games,
    left: Ints,
    first: int,
    enough: int,
    stop: int,
) -> int:
    """One thread's part. It writes from the sample `first` on, and begins no game once it has reached `enough`.

    Returns the end of its samples, or NO_ROOM if a game ran into `stop`.
    """
    game, view, at, start = games[0], _new_state(), first, first * MAX_LEGAL
    clear(view)
    while at < enough and atomics.load(left, Left.SAMPLES) > 0:
        number, began = len(endings) - atomics.subtract(left, Left.GAMES, 1), at
        if number >= len(endings):
            break
        _deal(terms, rows, order, number, game)
        while _play_on(terms, bots, parameters, endings, game, view) != OVER:
            if at == stop:
                return NO_ROOM
            sample, seen, hidden = samples[at], observations[at], secrets[at]
            prefetch(seen, seen.nbytes, 2 * seen.nbytes)
            prefetch(hidden, hidden.nbytes, 2 * hidden.nbytes)
            _look(terms, actor, game, start, sample, seen, hidden, legal, log_probs)
            advance(game.state, legal[start + sample.place])
            at, start = at + 1, start + sample.count
        atomics.subtract(left, Left.SAMPLES, at - began)
    return at


@entry
def deal(
    terms: Terms,
    rows: Rows,
    order: Ints,
    bots: Bots,
    parameters: Parameters,
    endings: Endings,
    games: Games,
    actors: Ints,
    first: int,
) -> None:
    """Begin the games from the number `first` on, and write who must decide in each."""
    view = _new_state()
    clear(view)
    for index in range(len(games)):
        _deal(terms, rows, order, first + index, games[index])
        actors[index] = _play_on(terms, bots, parameters, endings, games[index], view)


@entry
def look(
    terms: Terms,
    actor: Vector,
    games: Games,
    which: Ints,
    learners: int,
    start: int,
    samples: Samples,
    observations: Matrix,
    secrets: Matrix,
    legal: Actions,
    log_probs: Vector,
) -> None:
    """Write a sample for each of these games, of which the first are the `learners`. Their lists begin at `start`."""
    for at in range(len(which)):
        network, sample = actor if at < learners else actor[:0], samples[at]
        _look(terms, network, games[which[at]], start, sample, observations[at], secrets[at], legal, log_probs)
        start += sample.count


@entry
def move(
    terms: Terms,
    bots: Bots,
    parameters: Parameters,
    endings: Endings,
    games: Games,
    actors: Ints,
    which: Ints,
    actions: Actions,
) -> None:
    view = _new_state()
    clear(view)
    for at in range(len(which)):
        advance(games[which[at]].state, actions[at])
        actors[which[at]] = _play_on(terms, bots, parameters, endings, games[which[at]], view)
