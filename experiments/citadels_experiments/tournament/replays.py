"""Turn a saved game into a replay."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from citadels_env import ENV_VERSION, Game, GameOptions, Replay, play_game
from citadels_experiments.errors import UserError
from citadels_experiments.referee.annotation import gives_notes
from citadels_experiments.referee.bots import BotSpec
from citadels_experiments.referee.jobs import Job, Seating
from citadels_experiments.referee.processes import Referees

_COLUMNS = ["game", "matchup", "seed", "bot", "score", "rounds", "actions"]


def game_from_actions(seed: int, options: GameOptions, actions: Sequence[int]) -> Game:
    game = Game(seed=seed, **options.as_dict())
    for action in actions:
        game.step(action)
    return game


def replay_game(
    shards: Path, summary: dict[str, Any], number: int, spec: Callable[[str], BotSpec], referees: Referees | None
) -> Replay:
    """Game `number` of the files in `shards`. It has the bots' notes if there are `referees` to ask them."""
    rows = _rows(shards, number)
    if summary["provenance"]["env_version"] != ENV_VERSION:
        played_on = summary["provenance"]["env_version"]
        raise UserError(f"these games were played on version {played_on} of the environment, and this is {ENV_VERSION}")
    seed, actions, names = rows[0]["seed"], rows[0]["actions"], [row["bot"] for row in rows]
    options = GameOptions(**summary["matchups"][rows[0]["matchup"]]["game"])
    faults = [fault for fault in summary["faults"] if fault["game"] == number]
    notes: dict[int, dict[str, Any]] = {f["step"]: {"fault": f"{f['bot']} {f['message']}"} for f in faults}
    if actions is None:  # compiled bots' moves are not stored, since the seed gives them again
        agents = [spec(name).build() for name in names]
        game = play_game(agents, seed, options)
        if not any(map(gives_notes, map(spec, names), agents)):
            referees = None  # saves starting a process
    else:
        game = game_from_actions(seed, options, actions)
    if not game.is_over or list(game.scores) != [row["score"] for row in rows]:
        raise UserError(f"game {number} does not end as it was recorded: a bot has changed since the tournament")
    if referees is not None:
        with contextlib.suppress(UserError):  # a bot that is no longer at hand costs only the notes
            seating = Seating(number, seed, tuple(range(len(names))))
            job = Job([spec(name) for name in names], options, [seating], summary["config"]["move_seconds"])
            for step, note in referees.notes(job, list(map(int, game.history))).items():
                notes.setdefault(step, {}).update(note)
    return Replay.from_game(game, names=names, notes=notes)


def _rows(shards: Path, number: int) -> list[dict[str, Any]]:
    """A shard's file is named after its first game."""
    earlier = [path for path in shards.glob("*.parquet") if path.stem.isdigit() and int(path.stem) <= number]
    rows = []
    if earlier and number < 2**63:
        try:
            rows = pq.read_table(max(earlier), columns=_COLUMNS, filters=[("game", "=", number)]).to_pylist()
        except (OSError, pa.ArrowException) as error:
            raise UserError(f"{max(earlier)} is damaged; run the tournament again to repair it ({error})") from None
    if not rows:
        raise UserError(f"{shards} has no game {number}; the column `game` lists the numbers")
    return rows
