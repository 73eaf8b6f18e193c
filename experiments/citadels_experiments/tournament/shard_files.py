"""Shards as Parquet files, each named after its first game. Every reader goes through `read_shard`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from citadels_experiments.errors import UserError, check_version
from citadels_experiments.runs import DamagedError, RunFolder

GAMES = "games.parquet"  # a folder
UNFINISHED_GAMES = "games.unfinished"
SHARD_VERSION = 1
_METADATA_KEY = b"citadels"
_NAME = re.compile(r"[0-9]{13}\.parquet")
_REPAIR = "Run the tournament again to repair it."


class SavedShard(NamedTuple):
    table: pa.Table
    metadata: dict[str, Any]  # the config, inputs, provenance and faults


def shard_name(first_game: int) -> str:
    return f"{first_game:013d}.parquet"


def shard_content(table: pa.Table, metadata: dict[str, Any]) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.replace_schema_metadata({_METADATA_KEY: json.dumps({"version": SHARD_VERSION, **metadata})}),
        sink,
        compression="zstd",
        write_statistics=["game", "matchup"],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


def shard_names(folder: RunFolder, shards: str) -> dict[int, str]:
    """The files in the subfolder `shards`, by first game. Like pandas, it ignores names that begin with . or _."""
    paths = sorted((folder.path / shards).glob("[!._]*"))
    for path in paths:
        if not _NAME.fullmatch(path.name):
            raise UserError(f"{path} is not one of the tournament's files. Take it out of that folder.")
    return {int(path.stem): f"{shards}/{path.name}" for path in paths}


def read_shard(folder: RunFolder, name: str, columns: Sequence[str] | None = None) -> SavedShard:
    """The column `game` is always among those that are read."""
    path = folder.path / name
    try:
        file = pq.ParquetFile(pa.BufferReader(folder.read(name)), page_checksum_verification=True)
        metadata = json.loads(file.metadata.metadata[_METADATA_KEY])
        table = file.read(columns and list(dict.fromkeys(["game", *columns])), use_threads=False)
        first = table["game"][0].as_py()
    except DamagedError as error:
        raise error.advising(_REPAIR, name) from None
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError) as error:
        raise DamagedError(path, str(error).strip(" .\n"), _REPAIR) from None
    check_version(metadata, str(path), SHARD_VERSION)
    if path.name != shard_name(first):
        raise UserError(f"{path} holds the games of {shard_name(first)}. Take it out of that folder.")
    return SavedShard(table, metadata)


def all_shards(folder: RunFolder, games: int, columns: Sequence[str] | None = None) -> Iterator[SavedShard]:
    """Those of a finished tournament, in order, provided that they hold each of its `games` once."""
    count, last = 0, -1
    for first, name in shard_names(folder, GAMES).items():
        shard = read_shard(folder, name, columns)
        if first <= last:
            raise UserError(f"{folder.path / name} repeats games of the file before it. Take it out of that folder.")
        last = shard.table["game"][-1].as_py()
        count += last + 1 - first
        yield shard
    if count != games:
        raise UserError(f"{folder.path / GAMES} holds {count:,} games of {games:,}. {_REPAIR}")
