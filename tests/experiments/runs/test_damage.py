"""Each file of each kind of run folder is cut short, emptied and has a bit flipped.

Every reader, and the same command again, must then give the unbroken result or name the file.
"""

import contextlib
import shutil
from fnmatch import fnmatch
from typing import NamedTuple

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_env import Game
from citadels_experiments.dataset import open_dataset, searching, write_dataset, writing
from citadels_experiments.exploit import exploit, settings_for
from citadels_experiments.play.replay_files import open_replay
from citadels_experiments.solving.solve import SolveConfig, solve
from citadels_experiments.study import StudyResults, run_study
from citadels_experiments.tournament import Results, run_tournament
from citadels_experiments.training import train
from citadels_experiments.tuning.cma_es import TuneConfig, tune
from tests.agents.llm.mock_server import MockServer
from tests.experiments.study.studies import STUDY, train_here
from tests.experiments.tournaments import against_greedy, contents
from tests.experiments.training.tiny import tiny

pytestmark = pytest.mark.integration

SHORT = {"players": 2, "max_rounds": 2}
SHOWN = ("summary.json", "*.html", "*.parquet", "game-*.json", "weights.json", "solution.*", "exploit.json")
"""People open these without us, so a command that ends well must have put them right."""


class Kind(NamedTuple):
    resume: object  # makes the folder or goes on with it, and returns its result
    readers: tuple = ()
    files: str = "*"


def cut(content, rng):
    return content[: rng.integers(1, len(content))]


def emptied(content, rng):
    return b""


def flipped(content, rng):
    place = rng.integers(len(content))
    return content[:place] + bytes([content[place] ^ 1 << rng.integers(8)]) + content[place + 1 :]


def weights(folder):
    return {name: array.tobytes() for name, array in weights_of(make_agent(folder).model.network).items()}


def rows(path):
    return open_dataset(path).read().replace_schema_metadata()


def tournament(out, patch, stack):
    config = {"games": 4, "shard_games": 2, "replays": 1, "game": SHORT, "agents": ["greedy", "random"]}

    def dataset():
        (path := out.with_name("rows.parquet")).unlink(missing_ok=True)
        write_dataset(out, path, encoding="sparse")
        return rows(path)

    return Kind(
        lambda: run_tournament(config, out).summary,
        (
            lambda: Results(out).summary,
            lambda: Results(out).games().to_csv(),
            lambda: [Results(out).replay(game, policies=False) for game in (0, 3)],
            lambda: [open_replay(path) for path in out.glob("replays/*.json")],
            dataset,
        ),
    )


def reply_log(out, patch, stack):
    pytest.importorskip("openai")
    bot = {"type": "llm", "base_url": stack.enter_context(MockServer()).url, "model": "mock"}
    config = against_greedy(bot, games=2, game=SHORT)
    return Kind(lambda: run_tournament(config, out).summary, (lambda: Results(out).replay(0, False),), "replies.jsonl")


def training(out, patch, stack):
    config = tiny(samples=512, evaluation={"games": 4, "opponents": ["random"]})
    return Kind(lambda: train(config, out, quiet=True).samples, (lambda: weights(out),))


def study(out, patch, stack):
    train_here(patch)
    config = STUDY | {"sweep": {}, "seeds": [1], "opponents": "random", "games": 4}
    return Kind(
        lambda: run_study(config, out).summary,
        (
            lambda: StudyResults(out).summary,
            lambda: StudyResults(out).runs().drop(columns=["cpu_seconds", "test_seconds"]).to_csv(),
            lambda: [weights(folder) for folder in out.glob("runs/*/seed-1")],
        ),
    )


def tuning(out, patch, stack):
    config = TuneConfig(generations=2, population=4, games=2, tune=["crown", "tempo"])
    return Kind(lambda: tune(config, out))


def dataset(out, patch, stack):
    """The file itself, and beside it the folder of another whose searches were interrupted."""
    config = against_greedy("mcts,simulations=2", games=2, game=SHORT)
    games, ask, answers = run_tournament(config, out.with_name("games")), searching.Searches._ask, {}

    def ask_once(searches, part, index):  # which spares the start of a process
        return answers.get(index) or answers.setdefault(index, ask(searches, part, index))

    def resume():
        write_dataset(games, out / "taught.parquet", encoding="sparse", search=True)
        taught = rows(out / "taught.parquet")
        (out / "taught.parquet").unlink()
        return taught.to_pandas().to_json()

    patch.setattr(searching.Searches, "_ask", ask_once)
    patch.setattr(writing, "_tidy", lambda unfinished, out: None)
    write_dataset(games, out / "dataset", encoding="sparse")
    shutil.rmtree(out / "dataset.unfinished")
    return Kind(resume, (lambda: rows(out / "dataset"),))


def solving(out, patch, stack):
    game = Game(0, variant="tiny")
    config = SolveConfig(game={"variant": "tiny"}, iterations=2)
    return Kind(lambda: solve(config, out), (lambda: make_agent(str(out)).policy(game.view(game.actor)),))


def exact_exploit(out, patch, stack):
    config = settings_for("random", out, overrides=["game.variant=tiny"])
    return Kind(lambda: exploit("random", config, out, quiet=True))


def trained_exploit(out, patch, stack):
    config = tiny(samples=256)
    return Kind(lambda: exploit("random", config, out, 4, quiet=True, method="train"), (lambda: weights(out),))


def outcome(use, path):
    """What `use` gives, or None if it refuses by naming the file."""
    try:
        return use()
    except ValueError as error:
        assert path.name in str(error), f"{path} is not named"
        return None


@pytest.mark.parametrize(
    "make", [tournament, reply_log, training, study, tuning, dataset, solving, exact_exploit, trained_exploit]
)
def test_damage_gives_the_unbroken_result_or_names_the_file(make, tmp_path, monkeypatch):
    out, rng = tmp_path / "out", np.random.default_rng(27)
    with contextlib.ExitStack() as stack:
        kind = make(out, monkeypatch, stack)
        uses = [*kind.readers, kind.resume]
        result = kind.resume()
        unbroken, whole = [*(read() for read in kind.readers), result], contents(out)
        victims = [path for path in sorted(whole) if whole[path] and fnmatch(path.name, kind.files)]
        assert victims
        for path in victims:
            for harm in (cut, emptied, flipped):
                shutil.rmtree(out)
                for each, content in whole.items():
                    each.parent.mkdir(parents=True, exist_ok=True)
                    each.write_bytes(harm(content, rng) if each == path else content)
                case = f"{path.relative_to(out)}, {harm.__name__}"
                outcomes = [outcome(use, path) for use in uses]
                assert all(got is None or got == right for got, right in zip(outcomes, unbroken, strict=True)), case
                if outcomes[-1] is not None and make is not dataset:  # its command never replaces a file
                    assert [read() for read in kind.readers] == unbroken[:-1], case
                    if any(fnmatch(path.name, pattern) for pattern in SHOWN):
                        assert path.read_bytes() == whole[path], case
