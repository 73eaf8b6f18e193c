"""Write a dataset as it is made, one row group at a time."""

import functools
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from citadels_agents.specs import BotSpec
from citadels_env import ACTIONS, ENV_VERSION, GameOptions
from citadels_env.common.files import atomic_path, user_path
from citadels_env.common.names import lookup
from citadels_env.observations import ENCODINGS, Encoder, encoder_for
from citadels_experiments.dataset.files import BLANK, DATASET_VERSION, KEY, sign
from citadels_experiments.dataset.games import Games, saved_games
from citadels_experiments.dataset.rows import Replayer, schema_for
from citadels_experiments.dataset.searching import SEARCHES, Searches
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.referee.hosting import open_bot
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.runs import Run
from citadels_experiments.runs.files import CHECKSUMS
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.output_folder import LOCK_FILE, RUN_FILE
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.runs.site import site_of
from citadels_experiments.runs.workers import check_processes
from citadels_experiments.tournament.config import bot_named
from citadels_experiments.tournament.results import Results

_GROUP_ROWS = 8192
_GAMES_PER_TASK = 16
_CHUNK_ROWS = 64  # Parquet's levels for this many vectors stay in the cache, which makes writing a third faster


def write_dataset(
    results: Results | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    encoding: str = "universal",
    bots: Iterable[str] = (),
    search: bool = False,
    teacher: Any = None,
    workers: int = 1,
    progress: bool = False,
) -> int:
    """Write a finished tournament's choices to the new Parquet file `out`, and return the number of rows.

    `bots` keeps only those bots' choices. `search` adds the `policy` and `values` of the bot that chose, and `teacher`
    those of another bot, in any form. `workers` share the games.
    """
    out = user_path(out)
    with Run(f"{out}.unfinished", "dataset", workers=workers, progress=progress) as run:
        source = _Source(results, bots, run)
        with users_mistake("encoding"):
            encoding = lookup(encoding, ENCODINGS, "encoding")
            encoder = source.encoder(encoding)
        if search and teacher is not None:
            raise UserError("give either `search` or `teacher`: a row holds one bot's policy")
        if os.path.lexists(out):
            raise UserError(f"{out} already exists; choose another name")
        judges = source.judges(teacher) if search or teacher is not None else None
        if judges:
            check_processes(min(workers, source.results.summary["games"]), any(bot and bot.network for bot in judges))
        about = source.description(encoding, encoder, judges)
        schema = schema_for(encoder, labelled=bool(judges)).with_metadata({"citadels": json.dumps(about)})
        replayer = Replayer(source.names, source.open_bot, encoder, schema)
        run.claim({key: about[key] for key in ("bots", "judges", "tournament") if judges}, [SEARCHES])
        run.progress.start("Games", source.results.summary["games"])
        try:
            searches = Searches(source.player, judges, source.limits, run) if judges else None
            with atomic_path(out) as partial:
                return _write(source.batches(replayer, searches), schema, partial)
        finally:
            _tidy(run.folder.path, out)


class _Source:
    """A tournament, and which of its bots' choices are wanted."""

    def __init__(self, results: Results | str | os.PathLike[str], wanted: Iterable[str], run: Run) -> None:
        self.results = results if isinstance(results, Results) else Results(results)
        summary = self.results.summary
        if (played_on := summary["provenance"]["env_version"]) != ENV_VERSION:
            raise UserError(f"these games were played on version {played_on} of the environment, not {ENV_VERSION}")
        self.names, self.run = list(summary["bots"]), run
        self.limits = Limits(summary["config"]["move_seconds"], summary["config"].get("start_seconds"))
        with users_mistake("bot"):
            self.wanted = sorted({bot_named(name, self.names) for name in wanted}) or self.names
        self.player = functools.cache(lambda bot: self.results.bot(self.names[bot]))

    def encoder(self, encoding: str) -> Encoder:
        tables = [GameOptions(**matchup["game"]) for matchup in self.results.summary["matchups"]]
        encoders = [encoder_for(encoding, table) for table in tables]
        casts = {(table.players, table.characters) for table in tables} if encoding == "compact" else set()
        if len(casts) > 1 or any(encoder.layout != encoders[0].layout for encoder in encoders):
            raise ValueError(
                f"{encoding} describes one table, and this tournament has several; use universal or sparse"
            )
        return encoders[0]

    def open_bot(self, name: str) -> Any:
        return open_bot(self.results.bot(name), self.limits, self.run.inputs, for_loop=True)

    def judges(self, teacher: Any) -> list[BotSpec | None]:
        """For each bot, the one that is asked about its choices: the teacher, or else itself if it can answer."""
        if teacher is not None:
            with users_mistake("teacher"):
                asked = dict.fromkeys(self.wanted, BotSpec.parse(teacher, name="teacher", folder="."))
        else:
            asked = {name: self.results.bot(name) for name in self.wanted}
        referees = referees_of(self.run.id)
        asked = {name: bot for name, bot in asked.items() if referees.inspect(bot, self.limits).gives_notes}
        if not asked:
            cause = "teacher: it has" if teacher is not None else "search: these bots have"
            raise UserError(f"{cause} no search or policy. Name a teacher that has, such as mcts")
        return list(map(asked.get, self.names))

    def description(self, encoding: str, encoder: Encoder, judges: Sequence[BotSpec | None] | None) -> dict[str, Any]:
        """The file's metadata. It names the seed, so it is for whoever trains and not for the learner."""
        layout, summary = encoder.layout, self.results.summary
        return {
            "version": DATASET_VERSION,
            "encoding": encoding,
            "slices": {
                name: {"start": part.start, "shape": layout.shapes[name]} for name, part in layout.slices.items()
            },
            "actions": list(map(str, ACTIONS)),
            "game": summary["matchups"][0]["game"],
            "bots": self.wanted,
            "judges": {name: str(bot) for name, bot in zip(self.names, judges or (), strict=False) if bot},
            "tournament": summary["config"],
            "provenance": provenance("pyarrow"),
        }

    def batches(self, replayer: Replayer, searches: Searches | None) -> Iterator[pa.RecordBatch]:
        for games in saved_games(self.results, self.wanted):
            if not (wanted := games.wanted.any(axis=1)).all():
                self.run.progress.advance(int(np.count_nonzero(~wanted)))
                games = games.take(np.flatnonzero(wanted))
            replayer.seat_bots(games)
            self._require_unchanged(games)
            if searches:
                for part, notes in searches.label(games):
                    yield from (batch for batch, _ in replayer.rows(part, notes))
            elif self.run.workers.size() > 1:
                yield from self._replay_in_parts(replayer, games)
            else:
                for batch, ended in replayer.rows(games, None):
                    self.run.progress.advance(ended)
                    yield batch

    def _replay_in_parts(self, replayer: Replayer, games: Games) -> Iterator[pa.RecordBatch]:
        def replay(part: Games) -> list[pa.RecordBatch]:
            batches = []
            for batch, _ in replayer.rows(part, None):
                site_of(self.run.id).require_open()
                batches.append(batch)
            return batches

        parts = list(games.parts(_GAMES_PER_TASK))
        for part, batches in zip(parts, self.run.map(replay, dict(enumerate(parts))), strict=True):
            self.run.progress.advance(len(part) - 1)  # `map` has counted one
            yield from batches

    def _require_unchanged(self, games: Games) -> None:
        self.run.inputs.update(Inputs.from_dict(games.metadata))
        if name := self.run.inputs.first_change():
            raise UserError(f"{name} has changed since the tournament, so its choices cannot be made again")


def _write(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> int:
    """A second thread writes one row group while the next is played."""
    settings = {"compression": "lz4", "use_dictionary": ["bot"], "write_statistics": ["game"]}
    sizes = {"write_batch_size": 1 << 16, "data_page_size": 1 << 18}
    total = 0
    with (
        path.open("wb") as file,
        pq.ParquetWriter(file, schema, write_page_checksum=True, **settings, **sizes) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        writing: Future[None] = thread.submit(lambda: None)
        for group in _row_groups(batches, schema):
            writing.result()
            writing = thread.submit(writer.write_table, group)
            total += len(group)
        writing.result()
        writer.add_key_value_metadata({KEY: BLANK})
    sign(path)
    return total


def _row_groups(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.Table]:
    """All but the last have the same size, so the file does not depend on how quickly its batches were made."""
    waiting: list[pa.RecordBatch] = []
    rows = 0
    for batch in filter(len, batches):
        waiting.append(batch)
        rows += len(batch)
        if rows >= _GROUP_ROWS:
            table, rows = pa.Table.from_batches(waiting), rows - _GROUP_ROWS
            waiting = table.slice(_GROUP_ROWS).to_batches()
            yield _in_chunks(table.slice(0, _GROUP_ROWS))
    if rows:
        yield _in_chunks(pa.Table.from_batches(waiting, schema))


def _in_chunks(table: pa.Table) -> pa.Table:
    chunked = pa.Table.from_batches(table.to_batches(_CHUNK_ROWS))
    columns = [
        chunked[field.name] if pa.types.is_fixed_size_list(field.type) else table[field.name].combine_chunks()
        for field in table.schema
    ]
    return pa.Table.from_arrays(columns, schema=table.schema)


def _tidy(unfinished: Path, out: Path) -> None:
    """The folder stays only if it holds searches that the next attempt can use."""
    journal = unfinished / SEARCHES
    if out.exists() or not journal.exists():
        for name in (SEARCHES, RUN_FILE, CHECKSUMS, LOCK_FILE):
            with suppress(OSError):
                (unfinished / name).unlink()
        with suppress(OSError):
            unfinished.rmdir()
