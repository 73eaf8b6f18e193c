"""The training algorithm, free of files and screens: collect a rollout, learn from it, repeat."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
import torch

from citadels_agents.networks.cpu_threads import torch_threads
from citadels_agents.networks.dense import output_layer, relu_layers
from citadels_agents.threads import meanwhile
from citadels_experiments.errors import RunError, UserError, users_mistake
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.evaluation import Evaluation, evaluate
from citadels_experiments.training.first_model import first_model
from citadels_experiments.training.league import League
from citadels_experiments.training.learner import Learner
from citadels_experiments.training.measures import play_measures
from citadels_experiments.training.own_loss import own_loss_of
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.processes import Processes, choose_device
from citadels_experiments.training.rollouts import Collector, Rollout
from citadels_experiments.training.sizes import check_sizes
from citadels_experiments.training.snapshots import nested, section
from citadels_experiments.training.whole_games import WholeGames


class Draw(IntEnum):
    """Each use of chance has its own stream, made from the seed, so that a checkpoint needs no generator's state."""

    NETWORK = 0
    CRITIC = 1
    DEALS = 2
    UPDATE = 3
    EVALUATION = 4
    FINAL_TEST = 5


class DivergedError(RunError):
    """A loss, a gradient or a weight is no longer finite."""


class Trainer:
    """Self-play PPO for one config. Call `update()` until `finished`; `model` is the network being trained.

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
        self.processes = processes = processes or Processes(choose_device(config.device))
        if processes.count > min(config.envs, config.minibatch * config.advantage_filter):
            raise UserError(f"envs and minibatch are shared among {processes.count} processes, so need at least that")
        self.updates = 0
        self.samples = 0  # of all processes together
        self._samples_before = 0  # the count before the latest update

        self._torch_threads = config.threads
        self.config = config
        with self._seeded(Draw.NETWORK):
            self.model, config = first_model(config)
        own_loss = own_loss_of(config)
        self.config = config
        self.policy = Policy(self.model.network.to(processes.device), config.threads, compiled=own_loss is None)
        with users_mistake():
            weights = sum(each.numel() for each in self.model.network.parameters())
            check_sizes(config, self.model.spaces, weights, self.policy.memory_size)
        if self.policy.compiled:
            self._torch_threads = 1  # Torch's idle threads spin, on the cores that compiled code needs.
        warm = config.warm_start
        self._teacher = (teacher or config.make_bot(warm.teacher)) if warm.samples else None
        self.opponents = dict(opponents or {})
        self.opponents |= {
            name: config.make_bot(name) for name in config.fixed_opponents() if name not in self.opponents
        }
        self._league = League(config, self.model.network, self.opponents)
        mine = slice(processes.rank, None, processes.count)
        self._opponent_names = np.array(self._league.names[mine])
        self._share = math.ceil(config.rollout / processes.count)  # of a rollout, for this process
        self.collector = self._new_collector()
        self._critic = None
        if widths := config.privileged_critic:
            with self._seeded(Draw.CRITIC):
                layers = relu_layers(self.model.spaces.size + self.collector.state_size, widths)
                self._critic = layers.append(output_layer(widths[-1], 1)).to(processes.device)
        self._learner = Learner(self.policy, self._critic, config, processes, own_loss)

    @property
    def finished(self) -> bool:
        return self.samples >= self.config.samples

    def update(self) -> dict[str, float]:
        """Collect one rollout and learn from it. Returns what was measured, by TensorBoard tag."""
        config, processes = self.config, self.processes
        progress = min(self.samples / config.samples, 1.0)
        learning_rate, entropy_weight = config.learning_rate.at(progress), config.entropy.at(progress)
        imitate = self.samples < config.warm_start.samples

        started = time.perf_counter()
        with self._seeded(Draw.UPDATE, self.updates, processes.rank) as rng:
            self._league.draw_past(rng)
            rollout = self._collect(rng, config.score_bonus.at(progress), imitate)
            collected = time.perf_counter()
            measure = partial(play_measures, rollout, self.model.spaces.actions, self._opponent_names)
            measures = meanwhile(measure, self.policy.threads)
            losses = self._learner.learn(rollout, rng, learning_rate, entropy_weight, imitate)
            finite = all(map(math.isfinite, losses.values())) and self._learner.is_finite()
        counts, sound = zip(*processes.gather((len(rollout), finite)), strict=True)
        if not all(sound):
            raise DivergedError(f"the loss or the weights stopped being finite in update {self.updates + 1}")

        self._samples_before = self.samples
        self.samples += sum(counts)
        self.updates += 1
        if self.just_passed(config.snapshots.every):
            self._league.remember()
        seconds = time.perf_counter() - started
        return {
            **{f"train/{name}": value for name, value in losses.items()},
            **measures(),
            "schedule/learning_rate": learning_rate,
            "schedule/entropy": entropy_weight,
            "speed/samples_per_second": sum(counts) / seconds,
            "speed/share_collecting": (collected - started) / seconds,
        }

    def just_passed(self, every: int) -> bool:
        """Whether the latest update took the sample count past a multiple of `every`."""
        return self.samples // every > self._samples_before // every

    def evaluate(self, opponent: object, games: int, stream: Draw = Draw.EVALUATION) -> Evaluation:
        """The policy's win rate at the run's tables, on deals that training never sees."""
        tables, encoding = self.config.table_options(), self.config.encoding
        with self._seeded(stream, self.updates) as rng:
            return evaluate(self.policy, opponent, games, tables=tables, encoding=encoding, seed=_seed_from(rng))

    def snapshot(self) -> dict[str, np.ndarray]:
        """All that `restore` needs in order to go on exactly as this trainer would. Every process must call it."""
        collectors = self.processes.gather(self.collector.snapshot())
        counts = {"updates": self.updates, "samples": self.samples, "processes": self.processes.count}
        return nested(
            {
                "count": {name: np.array(count) for name, count in counts.items()},
                "learner": self._learner.snapshot(),
                "league": self._league.snapshot(),
                **{f"collector.{rank}": collector for rank, collector in enumerate(collectors)},
            }
        )

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> bool:
        """Returns False if the games in progress had to be dealt anew, as with another number of processes."""
        self.restore_learner(snapshot)
        self._league.restore(section(snapshot, "league"))
        if snapshot["count.processes"] == self.processes.count:
            with suppress(KeyError, ValueError):  # from another kind of collector, or an engine with another layout
                self.collector.restore(section(snapshot, f"collector.{self.processes.rank}"))
                return True
        self.collector = self._new_collector()
        return False

    def restore_learner(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """The part of `restore` that asks no opponent: the counts, the weights and the optimiser."""
        self.updates = int(snapshot["count.updates"])
        self.samples = self._samples_before = int(snapshot["count.samples"])
        self._learner.restore(section(snapshot, "learner"))

    def _collect(self, rng: np.random.Generator, score_bonus: float, imitate: bool) -> Rollout:
        if isinstance(self.collector, WholeGames):
            return self.collector.collect(self.policy, self._share, rng, score_bonus=score_bonus)
        teacher = self._teacher if imitate else None
        return self.collector.collect(
            self.policy, self._share, rng, score_bonus=score_bonus, critic=self._critic, teacher=teacher
        )

    def _new_collector(self) -> Collector | WholeGames:
        config, processes = self.config, self.processes
        seatings = self._league.seatings[processes.rank :: processes.count]
        if self._teacher is None and WholeGames.can_play(self.policy, seatings, self._share):
            return WholeGames(seatings, config.reward, config.discount, config.gae_lambda)
        with self._seeded(Draw.DEALS, self.updates, processes.rank) as rng:
            return Collector(
                seatings,
                seed=_seed_from(rng),
                encoding=config.encoding,
                reward=config.reward,
                discount=config.discount,
                gae_lambda=config.gae_lambda,
                privileged=config.needs_secrets,
                threads=config.threads,
            )

    @contextmanager
    def _seeded(self, stream: Draw, update: int = 0, rank: int = 0) -> Iterator[np.random.Generator]:
        """Run with the config's threads and one stream's seed. Torch's own CPU stream is put back afterwards."""
        rng = np.random.default_rng(np.random.SeedSequence(self.config.seed, spawn_key=(stream, update, rank)))
        with torch_threads(self._torch_threads), torch.random.fork_rng(devices=[]):
            torch.manual_seed(_seed_from(rng))
            yield rng


def _seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
