"""Turn a saved game into a replay."""

import contextlib
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from citadels_agents.seats import Note, gives_notes
from citadels_agents.specs import BotSpec
from citadels_env import ENV_VERSION, Game, GameOptions, Replay, play_game
from citadels_experiments.errors import UserError
from citadels_experiments.referee.building import build_here
from citadels_experiments.referee.jobs import Fixture, Job, Limits
from citadels_experiments.referee.processes import Referees
from citadels_experiments.referee.reply_log import replies_in
from citadels_experiments.runs import RunFolder
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.tournament.shard_files import read_shard, shard_names

_COLUMNS = ["game", "matchup", "seed", "bot", "score", "fault", "actions"]


def game_from_actions(seed: int, options: GameOptions, actions: Sequence[int]) -> Game:
    game = Game(seed=seed, **options.as_dict())
    for action in actions:
        game.step(action)
    return game


def replay_game(
    folder: RunFolder,
    shards: str,
    summary: dict[str, Any],
    number: int,
    spec: Callable[[str], BotSpec],
    referees: Referees,
    ask: bool,
) -> Replay:
    """Game `number` of the subfolder `shards`. With `ask`, it has the notes of bots that are still as they were."""
    rows, metadata = _rows(folder, shards, number)
    inputs = referees.inputs
    inputs.update(Inputs.from_dict(metadata))
    if summary["provenance"]["env_version"] != ENV_VERSION:
        played_on = summary["provenance"]["env_version"]
        raise UserError(f"these games were played on version {played_on} of the environment, and this is {ENV_VERSION}")
    seed, actions, names = rows[0]["seed"], rows[0]["actions"], [row["bot"] for row in rows]
    options = GameOptions(**summary["matchups"][rows[0]["matchup"]]["game"])
    limits = Limits(summary["config"]["move_seconds"], summary["config"].get("start_seconds"))

    def job() -> Job:
        specs = {name: spec(name) for name in dict.fromkeys(names)}
        for name, bot in specs.items():  # a class that was given as one has no file to compare
            inputs.add(bot.fingerprints() if ".py:" in summary["bots"][name]["type"] else bot.file_fingerprints())
        return Job(list(specs.values()), options, [Fixture(number, seed, tuple(map(list(specs).index, names)))], limits)

    game = game_from_actions(seed, options, _moves(job(), referees) if actions is None else actions)
    if not game.is_over or list(game.scores) != [row["score"] for row in rows]:
        changed = inputs.first_change() or "a bot"
        raise UserError(f"game {number} does not end as it was recorded: {changed} has changed since the tournament")
    notes = _fault_notes(metadata, rows)
    for step, reply in replies_in(folder, number, game.history).items():
        notes.setdefault(step, {})["reply"] = reply
    if ask:
        with contextlib.suppress(UserError):  # a bot that is no longer at hand costs only the notes
            for step, note in _bots_notes(job(), game, referees).items():
                notes.setdefault(step, {}).update(note)
    networks = {name: bot["network"] for name, bot in summary["bots"].items() if "network" in bot}
    return with_networks(Replay.from_game(game, names=names, notes=notes), networks)


def with_networks(replay: Replay, by_bot: Mapping[str, Mapping[str, str]]) -> Replay:
    """Note in the replay's first step which networks played."""
    networks = {name: by_bot[name] for name in replay.names if name in by_bot}
    first, *rest = replay.frames
    return replace(replay, frames=(replace(first, note={"networks": networks}), *rest)) if networks else replay


def _moves(job: Job, referees: Referees) -> Sequence[int]:
    """Compiled bots' moves are not stored, since the seed gives them again."""
    (seating,) = job.games
    if any(bot.is_users for bot in job.bots):
        (played,) = referees.play(job)
        for seat, _, error in played.faults:
            name = job.bots[seating.bots[seat]].name
            raise UserError(f"game {seating.number} cannot be played again: the bot {name!r} {error.message}")
        return played.actions
    agents = list(map(build_here, job.bots))
    return play_game([agents[bot] for bot in seating.bots], seating.seed, job.options).history


def _bots_notes(job: Job, game: Game, referees: Referees) -> dict[int, Note]:
    if not any(bot.is_users or gives_notes(build_here(bot)) for bot in job.bots):
        return {}  # which saves starting a process
    notes = referees.notes(job, list(map(int, game.history)))
    if notes and (changed := referees.inputs.first_change()):
        warnings.warn(f"{changed} has changed since the tournament, so the replay has no notes of bots", stacklevel=1)
        return {}
    return notes


def _fault_notes(metadata: Mapping[str, Any], rows: Sequence[dict[str, Any]]) -> dict[int, dict[str, Any]]:
    """A shard tells of its first faults in full. Of the others it has the steps, unless an early release wrote it."""
    number = rows[0]["game"]
    told = {fault["seat"]: (fault["step"], fault["message"]) for fault in metadata["faults"] if fault["game"] == number}
    steps = {seat: step for game, seat, step in metadata.get("forfeits", ()) if game == number}
    notes: dict[int, dict[str, Any]] = {}
    for seat, row in enumerate(rows):
        if row["fault"]:
            when = "here" if seat in steps else "at a step that was not recorded"
            step, message = told.get(seat, (steps.get(seat, 0), f"forfeited this game {when} ({row['fault']})"))
            notes.setdefault(step, {"fault": f"{row['bot']} {message}", "forfeits": []})["forfeits"].append(seat)
    return notes


def _rows(folder: RunFolder, shards: str, number: int) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """A game's rows, and the metadata of their shard."""
    earlier = [name for first, name in shard_names(folder, shards).items() if first <= number < 2**63]
    if earlier:
        table, metadata = read_shard(folder, earlier[-1], _COLUMNS)
        if rows := table.filter(pc.field("game") == number).to_pylist():
            return rows, metadata
    raise UserError(f"{folder.path / shards} has no game {number}; the column `game` lists the numbers")
