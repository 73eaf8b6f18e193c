"""The training loop, free of files and screens: collect a rollout, learn from it, repeat."""

import copy
import math
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
import torch

from citadels_agents.networks.cpu_threads import kernel_threads, torch_threads
from citadels_agents.networks.critic import PrivilegedCritic
from citadels_agents.networks.model import load_weights, weights_of
from citadels_experiments.errors import RunError, UserError, users_mistake
from citadels_experiments.training.collector import Collector
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.evaluation import Evaluation, evaluate
from citadels_experiments.training.first_model import device_for, first_model
from citadels_experiments.training.league import League
from citadels_experiments.training.learner import Learner
from citadels_experiments.training.measures import play_measures
from citadels_experiments.training.objectives import make_algorithm
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.sizes import check_sizes
from citadels_experiments.training.snapshots import Snapshot, nested, section


class Draw(IntEnum):
    """Each use of chance has its own stream, made from the seed, so that a checkpoint needs no generator's state."""

    NETWORK = 0
    CRITIC = 1
    DEALS = 2
    UPDATE = 3
    EVALUATION = 4
    FINAL_TEST = 5
    PAST = 6
    ALGORITHM = 7


class DivergedError(RunError):
    """A loss, a gradient or a weight is no longer finite."""


class Trainer:
    """One config's run. Call `update()` until `finished`; `model` is the network being trained.

    It makes the league's `opponents`, by name, and the `teacher` itself, unless it is handed them. Its `config` has
    the network and the encoding that `start_from` brought.
    """

    def __init__(
        self,
        config: TrainConfig,
        processes: Processes | None = None,
        opponents: Mapping[str, Any] | None = None,
        teacher: Any = None,
    ) -> None:
        self.processes = processes = processes or Processes(device_for(config))
        if processes.count > min(config.envs, config.minibatch * config.share_learned):
            raise UserError(f"envs and minibatch are shared among {processes.count} processes, so need at least that")
        self.updates = 0
        self.samples = 0  # of all processes together
        self._samples_before = 0  # the count before the latest update
        self.config, self._torch_threads, self._threads = config, 1, 1
        with self._seeded(Draw.NETWORK):
            self.model, self.config = first_model(config)
        config, network = self.config, self.model.network.to(processes.device).eval()
        self.policy = Policy(network)
        with users_mistake():
            weights = sum(each.numel() for each in network.parameters())
            check_sizes(config, self.model.spaces, weights, self.policy.memory_size)

        warm = config.warm_start
        self._teacher = (teacher or config.make_bot(warm.teacher)) if warm.samples else None
        handed = opponents or {}
        self.opponents = {name: handed.get(name) or config.make_bot(name) for name in config.fixed_opponents()}
        self._league = League(config, network, self.opponents)
        mine = slice(processes.rank, None, processes.count)
        self._opponent_names = np.array(self._league.names[mine])

        with self._seeded(Draw.ALGORITHM):
            self.algorithm = make_algorithm(network, config)
        # With `overlap`, a copy plays the next rollout meanwhile, on threads that the learner leaves to it.
        self._player = _copy_of(self.policy) if config.overlap else self.policy
        self._background = ThreadPoolExecutor(1, "citadels-rollouts")
        self._upcoming: Callable[[], Rollout] | None = None
        spared = config.threads // 2 if processes.device.type == "cpu" else max(config.threads - 1, 1)
        self._spared = spared if config.overlap and self.policy.is_compiled and not self.policy.lacks_values else 0
        self._threads = max(config.threads - self._spared, 1)
        # Torch's idle threads spin, on the cores that compiled code needs.
        self._torch_threads = 1 if self.policy.is_compiled else config.threads
        self.collector = Collector(
            self._league.seatings[mine],
            encoding=config.encoding,
            reward=config.reward,
            discount=config.discount,
            gae_lambda=config.gae_lambda,
            privileged=config.needs_secrets or self.algorithm.needs_secrets,
            threads=self._spared or config.threads,
        )
        self._critic = None
        if config.privileged_critic:
            with self._seeded(Draw.CRITIC):
                self._critic = PrivilegedCritic(self.model.spaces, self.collector.state_size, config.privileged_critic)
        self._learner = Learner(self.algorithm, self._critic, processes, self.collector.secret_layout)

    @property
    def finished(self) -> bool:
        return self.samples >= self.config.samples

    def update(self) -> dict[str, float]:
        """Collect one rollout and learn from it. Returns what was measured, by TensorBoard tag."""
        config, processes, started = self.config, self.processes, time.perf_counter()
        progress, imitate = self._progress(self.samples), self.samples < config.warm_start.samples
        with self._seeded(Draw.UPDATE, self.updates, processes.rank) as rng:
            rollout = self._next_rollout()
            count = sum(processes.gather(len(rollout)))
            if config.overlap:
                self._play_ahead(self.samples + count)
            collected = time.perf_counter()
            if self._critic is not None:
                rollout.values = critic_values(self._critic, rollout, processes.device)
            losses = self._learner.learn(rollout, rng, progress, imitate)
            is_sound = all(map(math.isfinite, losses.values())) and self._learner.is_finite()
        if not all(processes.gather(is_sound)):
            raise DivergedError(f"the loss or the weights stopped being finite in update {self.updates + 1}")

        self._samples_before, self.samples, self.updates = self.samples, self.samples + count, self.updates + 1
        if self.just_passed(config.snapshots.every):
            self._league.remember()
        measures = play_measures(rollout, self._opponent_names)
        seconds = time.perf_counter() - started
        return {
            **{f"train/{name}": value for name, value in losses.items()},
            **measures,
            "schedule/learning_rate": config.learning_rate.at(progress),
            "schedule/entropy": config.entropy.at(progress),
            "speed/samples_per_second": count / seconds,
            "speed/share_collecting": (collected - started) / seconds,
        }

    def just_passed(self, every: int) -> bool:
        """Whether the latest update took the sample count past a multiple of `every`."""
        return self.samples // every > self._samples_before // every

    def evaluate(self, opponent: object, games: int, stream: Draw = Draw.EVALUATION) -> Evaluation:
        """The policy's win rate at the run's tables, on deals that training never sees."""
        config = self.config
        play = partial(evaluate, tables=config.table_options(), encoding=config.encoding, threads=config.threads)
        with self._seeded(stream, self.updates) as rng:
            return play(self.policy, opponent, games, seed=_seed_from(rng))

    def snapshot(self) -> Snapshot:
        """All that `restore` needs in order to go on exactly as this trainer would. Every process must call it."""
        counts = {"updates": self.updates, "samples": self.samples}
        players = self.processes.gather(
            nested({name: weights_of(each.network) for name, each in self._players().items()})
        )
        return nested(
            {
                "count": {name: np.array(count) for name, count in counts.items()},
                "learner": self._learner.snapshot(),
                "league": self._league.snapshot(),
                "collector": {"game_lengths": np.array(self.processes.gather(self.collector.game_length))},
                **{f"ahead.{rank}": weights for rank, weights in enumerate(players)},
            }
        )

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """The snapshot may be of another number of processes. The first releases' games in progress are left out."""
        self._background.submit(int).result()  # waits for a rollout that is being played ahead
        self._upcoming = None
        self.updates = int(snapshot["count.updates"])
        self.samples = self._samples_before = int(snapshot["count.samples"])
        self._learner.restore(section(snapshot, "learner"))
        self._league.restore(section(snapshot, "league"))
        lengths = snapshot.get("collector.game_lengths", [self.collector.game_length])
        rank = self.processes.rank % len(lengths)
        self.collector.game_length = float(lengths[rank])
        for name, policy in self._players().items():
            load_weights(policy.network, section(snapshot, f"ahead.{rank}.{name}"))

    def _next_rollout(self) -> Rollout:
        if not self.config.overlap:
            self._league.draw_past(self._rng(Draw.PAST, self.updates, self.processes.rank))
        upcoming, self._upcoming = self._upcoming, None
        return upcoming() if upcoming else self._collect(self.updates, self.samples)

    def _play_ahead(self, samples: int) -> None:
        """Fix the players of the next rollout, and start it now if it has threads and needs no Python."""
        self._player.network.load_state_dict(self.model.network.state_dict())
        self._league.draw_past(self._rng(Draw.PAST, self.updates + 1, self.processes.rank))
        is_compiled = self.collector.is_compiled(self._player, self._teacher_at(samples))
        if self._spared and is_compiled and samples < self.config.samples:
            self._upcoming = self._background.submit(self._collect, self.updates + 1, samples).result

    def _players(self) -> dict[str, Policy]:
        """Those that are fixed ahead, and so are part of a snapshot."""
        players = {"learner": self._player, "past": self._league.past} if self.config.overlap else {}
        return {name: policy for name, policy in players.items() if policy}

    def _collect(self, update: int, samples: int) -> Rollout:
        """The rollout of this update, which begins with this many samples done."""
        config, processes = self.config, self.processes
        return self.collector.collect(
            self._player,
            math.ceil(config.rollout / processes.count),
            self._rng(Draw.DEALS, update, processes.rank),
            score_bonus=config.score_bonus.at(self._progress(samples)),
            teacher=self._teacher_at(samples),
        )

    def _teacher_at(self, samples: int) -> Any:
        return self._teacher if samples < self.config.warm_start.samples else None

    def _progress(self, samples: int) -> float:
        return min(samples / self.config.samples, 1.0)

    def _rng(self, stream: Draw, update: int = 0, rank: int = 0) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.config.seed, spawn_key=(stream, update, rank)))

    @contextmanager
    def _seeded(self, stream: Draw, update: int = 0, rank: int = 0) -> Iterator[np.random.Generator]:
        """Run with the config's threads and one stream's seed. Torch's own CPU stream is put back afterwards."""
        rng = self._rng(stream, update, rank)
        with torch_threads(self._torch_threads), kernel_threads(self._threads), torch.random.fork_rng(devices=[]):
            # To seed every kind of device takes a millisecond.
            (torch.default_generator if self.processes.device.type == "cpu" else torch).manual_seed(_seed_from(rng))
            yield rng


def critic_values(critic: torch.nn.Module, rollout: Rollout, device: torch.device) -> np.ndarray:
    """[n] what a critic makes of each observation together with its state."""
    inputs = rollout.log.observations, rollout.log.secrets
    with torch.inference_mode():
        parts = [critic(*(torch.from_numpy(each[at]).to(device) for each in inputs)) for _, at in rollout.chunks()]
    return torch.cat(parts).cpu().numpy()


def _copy_of(policy: Policy) -> Policy:
    """On the CPU if it plays there, so that the games never wait for a GPU."""
    return Policy(copy.deepcopy(policy.network).to("cpu" if policy.is_compiled else policy.device))


def _seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
