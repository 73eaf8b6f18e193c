"""Go through a finished game again, and ask its bots what they make of each decision."""

from collections.abc import Iterator, Sequence

from citadels_agents.seats import BotError, Note, Seat, gives_notes, seat_rng
from citadels_env import Game
from citadels_experiments.referee.building import build, warm_up
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.chance import seed_globals
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Job


def annotate(guard: Guard, job: Job, actions: Sequence[int], strict: bool) -> Iterator[tuple[int, Note]]:
    """The step and note of each real choice in the job's one game, for the bots that give notes.

    A bot's fault ends its notes or, if `strict`, is raised.
    """
    (fixture,) = job.games
    warm_up(job.options)
    game = Game(seed=fixture.seed, **job.options.as_dict())
    agents = {seat: build(guard, job.bots[bot], job.limits, bot) for seat, bot in enumerate(fixture.bots)}
    rngs = {seat: seat_rng(fixture.seed, seat, "notes") for seat, agent in agents.items() if gives_notes(agent)}
    seats: dict[int, Seat] = {}
    seed_globals("notes", fixture.seed)
    for step, action in enumerate(actions):
        if (seat := game.actor) is not None and seat in rngs and len(game.legal_actions()) > 1:
            where, limit = Call(Stage.MOVE, fixture.number, seat, step), job.limit(fixture.bots[seat])
            try:
                if seat not in seats:
                    seats[seat] = guard.call(where, limit, Seat, agents[seat], seat, job.options)
                yield step, guard.call(where, limit, seats[seat].note, game, rngs[seat])
            except BotError:
                if strict:
                    raise
                del rngs[seat]  # the game stands without these notes
        game.step(action)
