"""Making a bot, so that whatever goes wrong is reported under its name."""

from typing import Any, NamedTuple, Self

from citadels_agents.base import acts_in_batches
from citadels_agents.remote import RemoteAgent
from citadels_agents.seats import BotError, can_search, gives_notes, loop_bot
from citadels_agents.specs import BotSpec
from citadels_env import Game, GameOptions
from citadels_env.compiled_bots import compiled_bot
from citadels_experiments.errors import UserError
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.chance import seed_globals
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Limits


class Traits(NamedTuple):
    """How a bot can be played."""

    in_loop: bool
    batched: bool
    searches: bool
    gives_notes: bool
    concurrency: int  # 0 unless it is a `RemoteAgent`

    @classmethod
    def of(cls, bot: Any) -> Self:
        concurrency = bot.concurrency if isinstance(bot, RemoteAgent) else 0
        return cls(loop_bot(bot) is not None, acts_in_batches(bot), can_search(bot), gives_notes(bot), concurrency)


def build_here(spec: BotSpec) -> Any:
    """A new bot in this process, with no time limit: for built-in bots, and those that a referee has made before."""
    try:
        return spec.build()
    except (Exception, SystemExit) as error:
        raise cannot_be_made(spec, BotError.raised(error), error) from error


def build(guard: Guard, spec: BotSpec, limits: Limits, index: int = 0) -> Any:
    """A new bot in the referee's process. What its module or its constructor draws at random is always the same."""
    where = Call(Stage.BUILD, seat=index)

    def make() -> tuple[Any, Any]:
        seed_globals("import")
        spec.load()
        seed_globals("constructor")
        bot = spec.build()
        return bot, compiled_bot(bot)

    guard.reads.watch(spec)
    try:
        bot, compiled = guard.call(where, limits.start(spec), make)
        if compiled:  # compiling is not the bot's own time
            guard.call(where, None, getattr, compiled.choose, "address")
    except BotError as error:
        raise cannot_be_made(spec, error, error.__cause__) from None
    guard.reads.watch(spec)
    return bot


def inspect(guard: Guard, spec: BotSpec, limits: Limits) -> Traits:
    return traits_of(guard, spec, limits, build(guard, spec, limits))


def traits_of(guard: Guard, spec: BotSpec, limits: Limits, bot: Any) -> Traits:
    try:
        traits: Traits = guard.call(Call(Stage.BUILD), limits.start(spec), Traits.of, bot)
    except BotError as error:
        raise cannot_be_made(spec, error) from None
    return traits


def cannot_be_made(spec: BotSpec, error: BotError, cause: BaseException | None = None) -> UserError:
    """A ValueError is a complaint about a parameter, which needs no traceback."""
    advice = "; `start_seconds` in a config sets that limit" if error.kind == "timeout" else ""
    reason = str(cause) if isinstance(cause, ValueError) else f"it {error.message}{advice}\n{error.details}".rstrip()
    return UserError(f"the bot {spec.name!r} cannot be made: {reason}")


def warm_up(options: GameOptions) -> None:
    """Load the engine's compiled code now, so that the time is not charged to a bot."""
    game = Game(seed=0, **options.as_dict())
    view = game.view(game.crown)
    game.step(game.legal_actions()[0])
    view.legal_actions(), view.observation(), view.action_mask(), view.events(), view.sample_world(0), str(view)
