"""Games with bots that wait for a service. Those waits overlap on threads, and all else stays in the main thread."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from citadels_agents.remote import UNMETERED, Allowance, CallRefusedError, RemoteAgent
from citadels_agents.seats import BotError
from citadels_env import ACTIONS, Action
from citadels_experiments.errors import RunError
from citadels_experiments.referee.building import warm_up
from citadels_experiments.referee.chance import seed_globals
from citadels_experiments.referee.games import Referee
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Job, Played
from citadels_experiments.referee.refereed_game import RefereedGame, service_failure
from citadels_experiments.referee.reply_log import AwaitedReply, BudgetError, LoggedReply, Place, place_of

_LOST_COUNT = (
    "budget.tokens cannot be held, because a call's tokens are unknown: the server reported no usage, or its answer "
    "never came. Run again to go on. For a server that never reports usage, set budget.calls instead."
)


def play(
    guard: Guard, job: Job, known: Mapping[Place, LoggedReply], left: Mapping[str, int]
) -> Iterator[LoggedReply | Played]:
    """Yield each new answer and each game as it ends. Games stay unfinished if the budget that is `left` runs out."""
    warm_up(job.options)
    yield from _RemoteReferee(replace(job, batching=False), guard, known, left).play_overlapping()
    for spec in job.bots:
        guard.reads.watch(spec)


class _RemoteReferee(Referee):
    def __init__(self, job: Job, guard: Guard, known: Mapping[Place, LoggedReply], left: Mapping[str, int]) -> None:
        super().__init__(job, guard)
        remote = {bot: agent for bot, agent in self.spare.items() if isinstance(agent, RemoteAgent)}
        self.waited_for = set(remote)
        self.spared |= self.waited_for  # so that forced moves are not asked
        self.shared -= self.waited_for
        self.width = min((agent.concurrency for agent in remote.values()), default=1)
        self.known, self.allowance = known, Allowance(left)
        # Each call under way, with its lane, its game and the bot's usage before it.
        self.calls: dict[Future[Action], tuple[int, RefereedGame, Counter[str]]] = {}
        self.failure: RunError | None = None
        self.halted = False

    def play_overlapping(self) -> Iterator[LoggedReply | Played]:
        """Each of `width` lanes plays one game after another. After a halt, the calls under way are still taken."""
        unplayed, free, ready = deque(self.job.games), list(range(self.width)), deque[tuple[int, RefereedGame]]()
        with ThreadPoolExecutor(self.width) as pool:
            while True:
                over_budget = []  # unless the calls under way cost less than expected
                while not self.halted and (ready or (free and unplayed)):
                    if not ready:
                        lane, fixture = free.pop(), unplayed.popleft()
                        agents = self.agents(lane, fixture)
                        seed_globals("game", fixture.seed)
                        ready.append((lane, self.seat(fixture, agents)))
                    lane, table = ready.popleft()
                    if (seat := self._advance_to_call(table)) is None:
                        free.append(lane)
                        self.halted = table.is_paused()
                        yield table.played()
                    elif self.allowance.book(table.seats[seat].bot):
                        asked, view = table.seats[seat], table.game.view(seat)
                        before = asked.bot.usage.copy()
                        yield AwaitedReply(*self._where(table), None, None, "", UNMETERED)
                        self.calls[pool.submit(asked.answer, view, table.rngs[seat])] = lane, table, before
                    else:
                        over_budget.append((lane, table))
                ready += over_budget
                if not self.calls:
                    break
                for call in wait(self.calls, return_when=FIRST_COMPLETED).done:
                    lane, table, before = self.calls.pop(call)
                    yield self._take(call, table, before)
                    ready.append((lane, table))
        if self.failure:
            raise self.failure
        if self.allowance.lost_count and ready and not self.halted:
            raise BudgetError(_LOST_COUNT)

    def _advance_to_call(self, table: RefereedGame) -> int | None:
        """Play on, by the answers on record where there are any, and return the seat that must really be asked."""
        while True:
            if self.has_users:  # games take turns here in any order, and must repeat all the same
                seed_globals("game", table.fixture.seed, table.steps)
            if (seat := table.play_on()) is None:
                return None
            answer = self.known.get(place_of(table.fixture.number, table.game.history))
            if answer and answer.action in table.game.legal_actions():
                table.game.step(ACTIONS[answer.action])
            elif answer and answer.fault and self.job.forfeit:
                table.forfeit(seat, BotError("raised", answer.fault))
            else:
                return seat

    def _where(self, table: RefereedGame) -> tuple[int, int, int, str]:
        """The place of the decision that is due, and the name of its bot."""
        name = self.job.bots[table.fixture.bots[table.actor]].name
        return *place_of(table.fixture.number, table.game.history), name

    def _take(self, call: Future[Action], table: RefereedGame, before: Counter[str]) -> LoggedReply:
        seat = table.actor
        agent, where, action, fault = table.seats[seat].bot, self._where(table), None, None
        try:
            action = int(call.result())
        except BotError as error:
            if failure := service_failure(error, where[-1]):
                if not isinstance(error.__cause__, CallRefusedError):  # then the game waits for room in the budget
                    self.failure, self.halted = failure, True
            else:
                table.forfeit(seat, error)
                fault = error.message
        else:
            table.game.step(ACTIONS[action])
        usage = {unit: int(count - before[unit]) for unit, count in agent.usage.items()}
        self.allowance.settle(agent)
        return LoggedReply(*where, action, fault, str(agent.note), usage)
