"""Rollouts of a sparse network among compiled opponents, played without a return to Python.

A thread plays one game after another, so the game and the network stay in its caches. Nothing is carried from one
rollout to the next: the game under way when a thread's share is full is given up.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, cast

import numpy as np

from citadels_agents.networks.sparse import bot
from citadels_agents.networks.sparse.batches import Observations
from citadels_agents.networks.sparse.forward import evaluate, new_answer, place_drawn, soften
from citadels_agents.networks.sparse.plan import LayerPlan
from citadels_agents.seats import loop_bot
from citadels_agents.threads import in_shares
from citadels_env import ACTIONS, CompiledBot, GameOptions
from citadels_env.bot_api import (
    MAX_SEATS,
    State,
    Stream,
    advance,
    below,
    draw_seed,
    is_over,
    payoff,
    uniform,
    write_sparse,
)
from citadels_env.common.rewards import reward_code
from citadels_env.compiled_bots import Roster
from citadels_env.compiling import Record, array_of, clear, entry, field, jit
from citadels_env.compiling.hardware import prefetch
from citadels_env.compiling.scratch import on_stack
from citadels_env.loop_api import (
    NO_BOT,
    Bots,
    Masks,
    Parameters,
    SeatedBots,
    Setup,
    Vector,
    bot_choice,
    new_game,
    seed_bots,
    was_cut_short,
    write_mask,
)
from citadels_experiments.training.advantages import GAME_OVER, WAITING, advantages
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.rollouts import RESULT, Rollout
from citadels_experiments.training.seating import Seating
from citadels_experiments.training.watchdog import has_time_limit

LEAST_SHARE = 4096  # samples for each thread. In a smaller share the unfinished game would be too large a part


class _Row(Record):
    setup: Setup = field(Setup)
    bot: list[int] = field(np.int16, MAX_SEATS)


class _Sample(Record):
    action: int = field(np.int64)
    row: int = field(np.int64)
    seat: int = field(np.int64)
    successor: int = field(np.int64)
    log_prob: float = field(np.float32)
    value: float = field(np.float32)
    reward: float = field(np.float32)
    score: float = field(np.float32)  # this and the rest are set at a seat's last decision
    won: bool = field(np.bool_)
    truncated: bool = field(np.bool_)


class _Terms(Record):
    rng: Stream = field(Stream)
    reward: int = field(np.int64)
    score_bonus: float = field(np.float64)
    latest: list[int] = field(np.int64, MAX_SEATS)  # [seat] its latest sample in this game, or WAITING


_Rows = Annotated[Any, array_of(_Row)]
_Samples = Annotated[Any, array_of(_Sample)]
_new_state, _new_seating = on_stack(State), on_stack(SeatedBots)


@jit
def _pay(g: State, terms: _Terms, samples: _Samples) -> None:
    total = 0
    for seat in range(g.players):
        total += g.score[seat]
    for seat in range(g.players):
        if terms.latest[seat] != WAITING:
            sample, lead = samples[terms.latest[seat]], g.score[seat] - (total - g.score[seat]) / (g.players - 1)
            sample.successor, sample.reward = GAME_OVER, payoff(g, seat, terms.reward) + terms.score_bonus * lead
            sample.score, sample.won, sample.truncated = g.score[seat], seat == g.winner, was_cut_short(g)


@entry
def _play(
    plan: LayerPlan,
    weights: Vector,
    rows: _Rows,
    bots: Bots,
    parameters: Parameters,
    terms: _Terms,
    observations: Observations,
    masks: Masks,
    samples: _Samples,
) -> None:
    g, view, seating, answer, count = _new_state(), _new_state(), _new_seating(), new_answer(), 0
    clear(g)
    clear(view)
    while True:
        row = below(terms.rng, len(rows))
        new_game(g, rows[row].setup, draw_seed(terms.rng))
        seed_bots(seating, g.seed)
        for seat in range(MAX_SEATS):
            seating.bot[seat], terms.latest[seat] = rows[row].bot[seat], WAITING
        while not is_over(g):
            if g.legal_count == 1 or seating.bot[g.actor] != NO_BOT:
                advance(g, bot_choice(g, view, seating, bots, parameters))
                continue
            if count == len(samples):
                return
            observation, mask, sample = observations[count], masks[count], samples[count]
            write_sparse(g, g.actor, observation)
            write_mask(g, g.actor, mask)
            prefetch(observation, observation.nbytes, 2 * observation.nbytes)
            prefetch(mask, mask.nbytes, 2 * mask.nbytes)
            evaluate(plan, weights, observation, answer)
            certain = soften(answer, 1.0)
            place = place_drawn(answer, uniform(terms.rng))
            sample.action, sample.log_prob, sample.value = (
                answer.legal[place],
                answer.logits[place] - certain,
                answer.value,
            )
            sample.row, sample.seat, sample.successor, sample.reward = row, g.actor, WAITING, 0
            if terms.latest[g.actor] != WAITING:
                samples[terms.latest[g.actor]].successor = count
            terms.latest[g.actor] = count
            count += 1
            advance(g, sample.action)
        _pay(g, terms, samples)


def _is_compiled(opponent: Any) -> bool:
    """A user's compiled bot does not count: it plays in a batch, whose steps have a time limit."""
    if isinstance(opponent, Policy):
        return opponent.compiled is not None
    return loop_bot(opponent) is not None and not has_time_limit(opponent)


class WholeGames:
    """Does a `Collector`'s work. Each game is at one of the seatings, drawn at random."""

    state_size = 0

    def __init__(self, seatings: Sequence[Seating], reward: str, discount: float, gae_lambda: float) -> None:
        self._reward, self._discount, self._gae_lambda = reward_code(reward), float(discount), float(gae_lambda)
        self._opponents = list({id(each): each for row in seatings for each in row.opponents.values()}.values())
        self._rows = np.zeros(len(seatings), _Row.dtype)
        self._rows["bot"] = NO_BOT
        for row, seating in enumerate(seatings):
            self._rows["setup"][row] = GameOptions.of(seating.options).setup.scalar
            for seat, opponent in seating.opponents.items():
                self._rows["bot"][row, seat] = self._opponents.index(opponent)
        self._observations, self._masks = np.zeros((0, 0), np.int16), np.zeros((0, 0), np.int8)

    @staticmethod
    def can_play(policy: Policy, seatings: Sequence[Seating], samples: int) -> bool:
        opponents = {id(each): each for row in seatings for each in row.opponents.values()}.values()
        cpu = policy.compiled
        return cpu is not None and samples >= LEAST_SHARE * cpu.threads and all(map(_is_compiled, opponents))

    def collect(self, policy: Policy, samples: int, rng: np.random.Generator, *, score_bonus: float = 0.0) -> Rollout:
        """Exactly `samples` decisions. The next call overwrites their observations and masks."""
        cpu = policy.compiled
        assert cpu is not None
        if len(self._masks) != samples:
            self._observations, self._masks = (
                cpu.network.spaces.blank(samples),
                np.zeros((samples, len(ACTIONS)), np.int8),
            )
        roster, log, seed = (
            Roster(list(map(_as_bot, self._opponents))),
            np.zeros(samples, _Sample.dtype),
            rng.integers(2**62),
        )
        constants = cpu.network.plan, cpu.weights, self._rows, roster.bots, roster.parameters

        def work(share: slice) -> np.ndarray:
            terms, mine = _Terms(), log[share]
            terms.rng.counter = int(np.random.default_rng([seed, share.start]).integers(2**62))
            terms.reward, terms.score_bonus = self._reward, score_bonus
            _play.unchecked(*constants, terms, self._observations[share], self._masks[share], mine)
            return advantages(mine["reward"], mine["value"], mine["successor"], self._discount, self._gae_lambda)

        gains = np.concatenate(in_shares(work, samples, cpu.threads))
        last = log["successor"] == GAME_OVER
        columns = ("action", "log_prob", "value", "row", "seat", "reward")
        return Rollout(
            observations=self._observations,
            states=np.zeros((samples, 0), np.float32),
            masks=self._masks.view(bool),
            **{f"{name}s": log[name].copy() for name in columns},
            last=last,
            advantages=gains,
            returns=gains + log["value"],
            results=log[last][["row", "seat", "won", "score", "truncated"]].astype(RESULT),
        )

    def snapshot(self) -> dict[str, np.ndarray]:
        return {}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """There is no game in progress to restore."""


def _as_bot(opponent: Any) -> CompiledBot:
    """A `Policy` plays with the weights that it has now."""
    if isinstance(opponent, Policy) and (cpu := opponent.compiled):
        return CompiledBot(bot.choose, (1,), data=bot.packed(cpu.network.plan, cpu.weights))
    return cast(CompiledBot, loop_bot(opponent))
