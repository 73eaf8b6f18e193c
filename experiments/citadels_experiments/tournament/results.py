"""A finished tournament's folder."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from citadels_agents.model_files import FIRST_MODEL
from citadels_agents.specs import BotSpec
from citadels_env import Replay
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.referee.processes import Referees
from citadels_experiments.runs import RunFolder
from citadels_experiments.runs.files import SUMMARY
from citadels_experiments.tournament.replays import replay_game
from citadels_experiments.tournament.shard_files import GAMES, UNFINISHED_GAMES, all_shards
from citadels_experiments.tournament.summary import SUMMARY_VERSION

REPLAYS = "replays"


class Results:
    """Opens the folder of a finished tournament. `summary` is the content of its summary.json."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = RunFolder(folder).path
        if not (self.folder / SUMMARY).is_file():
            unfinished = (self.folder / UNFINISHED_GAMES).exists()
            cause = "is unfinished: run it again to resume" if unfinished else f"has no {SUMMARY}"
            raise UserError(f"the tournament in {folder} {cause}")
        self.summary = RunFolder(folder).read_json(SUMMARY, SUMMARY_VERSION, ("agents", "matchups", "bots"))

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    def standings(self) -> pd.DataFrame:
        """One row per bot over the whole tournament, best rated first."""
        frame = pd.DataFrame([_flat(name, bot) for name, bot in self.summary["agents"].items()]).set_index("bot")
        return frame.sort_values(["rating", "win_rate"], ascending=False)

    def matchups(self) -> pd.DataFrame:
        """One row per matchup and bot, with a column for each swept game option."""
        return pd.DataFrame(
            {"matchup": index, "label": matchup["label"], **matchup["swept"], **_flat(name, bot)}
            for index, matchup in enumerate(self.summary["matchups"])
            for name, bot in matchup["agents"].items()
        )

    def differences(self) -> pd.DataFrame:
        """One row per paired difference in win rate."""
        return pd.DataFrame(self.summary.get("differences", []))

    def cross_play(self) -> pd.DataFrame:
        """The win rate of one of the row's bot among the column's."""
        if "cross_play" not in self.summary:
            raise UserError(f"the tournament in {self.folder} was played without `cross_play: true`")
        return pd.DataFrame.from_dict(self.summary["cross_play"], orient="index")

    def games(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """One row per seat and game."""
        tables = [shard.table for shard in all_shards(RunFolder(self.folder), self.summary["games"], columns)]
        table = pa.concat_tables(tables, promote_options="default")
        return (table if columns is None else table.select(list(columns))).to_pandas()

    def replay(self, game: int, policies: bool = True) -> Replay:
        """The game with this number. With `policies`, bots are run to note their probabilities or search values."""
        with contextlib.closing(Referees()) as referees:
            return replay_game(RunFolder(self.folder), GAMES, self.summary, int(game), self.bot, referees, policies)

    def bot(self, name: str) -> BotSpec:
        """The recipe of one of the tournament's bots."""
        bot = self.summary["bots"][name]
        model = self.summary["config"].get("default_model") or FIRST_MODEL
        with users_mistake(f"the bot {name!r} cannot be made"):
            return BotSpec.parse(bot["type"], bot["params"], name=name, folder=".", default_model=model)


def _flat(name: str, bot: dict[str, Any]) -> dict[str, Any]:
    row = {"bot": name, **{key: value for key, value in bot.items() if not isinstance(value, dict)}}
    for key in ("score", "rating"):
        if estimate := bot.get(key):
            row |= {key: estimate["value"], f"{key}_low": estimate["ci_low"], f"{key}_high": estimate["ci_high"]}
    return row
