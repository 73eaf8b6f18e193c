"""Training speed: our PPO against sb3-contrib's MaskablePPO on equal terms, sparse self-play, and other algorithms."""

import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from unittest.mock import patch

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from citadels_agents import make_agent
from citadels_agents.networks.cpu_threads import torch_threads
from citadels_agents.networks.dense import relu_layers
from citadels_agents.ppo import Spaces, SparseNetwork
from citadels_env import play_games
from citadels_experiments.benchmarks.rows import Row, make_row
from citadels_experiments.benchmarks.timing import Effort, Work, median_rates
from citadels_experiments.config_files import load_config
from citadels_experiments.training import Minibatch, Rollout, TrainConfig, Trainer

OPPONENT = "heuristic"
HIDDEN = [128, 128]
MINIBATCH, EPOCHS, LEARNING_RATE = 1024, 1, 3e-4
OUR_ENVS, PLAIN_ENVS = 256, 8
TARGETS = {"PPO, collecting": 5.0, "PPO, end to end": 1.5}
SPARSE, DENSE = "selfplay_quick", "ppo_quick"  # shipped configs
_AIM_SAMPLES = 450_000  # a second, on one core
_AIM_GAMES = 500  # a second, for a table of shipped networks


class _Learner:
    """Times one trainer's updates. `update` runs one and returns its samples; `owner.method` is its collecting."""

    def __init__(self, update: Callable[[], int], owner: Any, method: str) -> None:
        self._update, self._collect, self._collecting = update, getattr(owner, method), 0.0
        setattr(owner, method, self._timed_collect)

    def _timed_collect(self, *args: Any, **kwargs: Any) -> Any:
        start = time.process_time()
        result = self._collect(*args, **kwargs)
        self._collecting = time.process_time() - start
        return result

    def rates(self) -> tuple[float, float]:
        """Samples per second in one update, in the order of TARGETS."""
        start = time.process_time()
        samples = self._update()
        return samples / self._collecting, samples / (time.process_time() - start)


def _updates(trainer: Trainer) -> Work:
    def update() -> int:
        before = trainer.samples
        trainer.update()
        return trainer.samples - before

    return update


def _timed(config: TrainConfig) -> _Learner:
    trainer = Trainer(config)
    return _Learner(_updates(trainer), trainer.collector, "collect")


def _ours(rollout: int) -> _Learner:
    settings = {"envs": OUR_ENVS, "rollout": rollout, "minibatch": MINIBATCH, "epochs": EPOCHS, "device": "cpu"}
    settings |= {"network": {"type": "mlp", "hidden": HIDDEN}, "league": {OPPONENT: 1}, "learning_rate": LEARNING_RATE}
    return _timed(TrainConfig.model_validate(settings))


def _maskable_ppo(rollout: int, batched: bool) -> _Learner:
    # An optional extra.
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.logger import Logger
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    from citadels_agents.adapters.sb3 import CitadelsVecEnv

    class Trunk(BaseFeaturesExtractor):
        """Our MLP's policy and value share their layers, which in SB3 only a features extractor can."""

        def __init__(self, space: Any) -> None:
            super().__init__(space, HIDDEN[-1])
            self.layers = relu_layers(space.shape[0], HIDDEN)

        def forward(self, observations: Any) -> Any:
            return self.layers(observations)

    env = (
        CitadelsVecEnv(OUR_ENVS, opponents=OPPONENT)
        if batched
        else make_vec_env("citadels_agents:Citadels-v0", PLAIN_ENVS, env_kwargs={"opponents": OPPONENT})
    )
    model = MaskablePPO(
        "MlpPolicy",
        env,
        learning_rate=LEARNING_RATE,
        n_steps=rollout // env.num_envs,
        batch_size=MINIBATCH,
        n_epochs=EPOCHS,
        gamma=1.0,
        policy_kwargs={"features_extractor_class": Trunk, "net_arch": []},
        seed=0,
        device="cpu",
    )
    model.set_logger(Logger(None, []))  # The default one makes a folder on every call to learn().

    def update() -> int:
        before = model.num_timesteps
        return int(model.learn(rollout, reset_num_timesteps=False).num_timesteps - before)

    return _Learner(update, model, "collect_rollouts")


def compare(quick: bool) -> list[Row]:
    """Samples per second of CPU time, on one thread: medians of interleaved updates, after one that is not counted."""
    rollout, repeats = (2048, 3) if quick else (8192, 7)
    with torch_threads(1):
        learners = {"ours": _ours(rollout)} | {name: _timed(load_config(name, TrainConfig)) for name in (SPARSE, DENSE)}
        if importlib.util.find_spec("sb3_contrib"):
            learners |= {"plain": _maskable_ppo(rollout, False), "batched": _maskable_ppo(rollout, True)}
        _, *counted = ({name: learner.rates() for name, learner in learners.items()} for _ in range(1 + repeats))
    setup = f"three {OPPONENT}, MLP {HIDDEN}, rollout {rollout}, minibatch {MINIBATCH}, {EPOCHS} epoch"
    collecting, whole = (
        {learner: statistics.median(rates[learner][index] for rates in counted) for learner in learners}
        for index in range(len(TARGETS))
    )
    rows = []
    for (name, target), median in zip(TARGETS.items(), (collecting, whole), strict=True):
        ours, peer = median["ours"], median.get("plain")
        about_peer = (
            "install the sb3 extra for the peer"
            if peer is None
            else f"ours on {OUR_ENVS} games, MaskablePPO on {PLAIN_ENVS} plain Citadels-v0 "
            f"({median['batched']:,.0f} on a CitadelsVecEnv of {OUR_ENVS})"
        )
        rows.append(make_row(name, ours, "MaskablePPO", peer, target, unit="samples/s", notes=f"{setup}; {about_peer}"))
    return [*rows, *_self_play_rows(collecting, whole), *other_algorithms(repeats)]


def _self_play_rows(collecting: Mapping[str, float], whole: Mapping[str, float]) -> Iterator[Row]:
    name, peer = f"Sparse self-play, {SPARSE}", whole.get("batched")
    yield make_row(name, whole[SPARSE], f"dense, {DENSE}", whole[DENSE], 4.0, unit="samples/s")
    yield make_row(f"{name}, beside the aim", whole[SPARSE], "the aim", _AIM_SAMPLES, 1.0, unit="samples/s")
    yield make_row(f"{name}, beside SB3", whole[SPARSE], "MaskablePPO, CitadelsVecEnv", peer, None, unit="samples/s")
    nanoseconds = {
        "collecting": {path: 1e9 / collecting[path] for path in (SPARSE, DENSE)},
        "learning": {path: 1e9 / whole[path] - 1e9 / collecting[path] for path in (SPARSE, DENSE)},
    }
    for part, times in nanoseconds.items():
        yield make_row(f"{name}, {part}", times[SPARSE], f"dense, {DENSE}", times[DENSE], None, unit="ns a sample")


class Guesser(SparseNetwork):
    """With `guessing`, the manual's example of a head and a loss of one's own."""

    def __init__(self, spaces: Spaces, hidden: tuple[int, ...] = (128, 128)) -> None:
        super().__init__(spaces, hidden)
        self.guess = nn.Linear(hidden[-1], 9)

    def forward(self, observation: Tensor) -> Any:
        units = self.trunk(observation)
        return *self.heads(observation, units), {"ranks": self.guess(units)}


def guessing(batch: Minibatch) -> Tensor:
    return batch.loss + binary_cross_entropy_with_logits(batch.heads["ranks"], batch.secrets["characters"][:, 1]) / 2


def other_algorithms(repeats: int) -> list[Row]:
    """Each against built-in PPO: medians of interleaved updates in CPU time, after one that is not counted."""
    changes = {
        "ppo": [],
        "A head and a loss of one's own": [f"network={__name__}:Guesser", f"loss={__name__}:guessing"],
        "mmd": ["algorithm=mmd"],
        "rnad": ["algorithm=rnad"],
    }
    works = {name: _updates(Trainer(load_config(SPARSE, TrainConfig, each))) for name, each in changes.items()}
    rated_by, passes = Rollout.rated_by, 0.0

    def timed_pass(*arguments: Any) -> Any:
        nonlocal passes
        start, ratings = time.process_time(), rated_by(*arguments)
        passes += time.process_time() - start
        return ratings

    rates = median_rates(works, Effort(repeats, 0.01))
    with patch.object(Rollout, "rated_by", timed_pass):
        alone = {"rnad, apart from its reference's passes": works["rnad"]}
        rates |= median_rates(alone, Effort(repeats, 0.01), lambda: time.process_time() - passes)
    ppo = rates.pop("ppo")
    return [
        make_row(f"{name}, {SPARSE}", rate, "built-in PPO", ppo, None if name == "rnad" else 0.6, unit="samples/s")
        for name, rate in rates.items()
    ]


def two_threads(effort: Effort, overlap: bool = False) -> Row:
    """By the wall clock. With `overlap`, a thread may work on between the timed updates, so those come in stretches."""
    changes = {"one": [], "two": ["threads=2", f"overlap={overlap}"]}
    works = {name: _updates(Trainer(load_config(SPARSE, TrainConfig, each))) for name, each in changes.items()}
    rates = median_rates(works, Effort(3, 20 * effort.seconds) if overlap else effort, time.perf_counter)
    name = "Sparse self-play, two threads" + (", overlapped" if overlap else "")
    return make_row(name, rates["two"], "one thread", rates["one"], 1.6, unit="samples/s")


def network_table(effort: Effort) -> Row:
    bots = [make_agent("ppo")] * 4
    rate = median_rates({"games": lambda: len(play_games(bots, range(32), {}))}, effort)["games"]
    return make_row("A table of four ppo", rate, "the aim", _AIM_GAMES, 1.0, unit="games/s")
