"""A saved game: an ordinary replay, whose first step notes who sits where."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from citadels_agents.model_files import DEFAULT_MODEL, FIRST_MODEL
from citadels_agents.specs import BotSpec
from citadels_env import Game, Replay, ReplayError
from citadels_experiments.config_files import Settings, check_config
from citadels_experiments.errors import UserError, check_version
from citadels_experiments.play.replay_files import open_replay, seating_note

SEATING_VERSION = 3


class MatchSeats(Settings):
    """Who sits where. Each list goes by seat."""

    version: int = SEATING_VERSION
    bots: list[str | None]
    """None while a person plays the seat."""
    taken_back: list[int]
    """How many moves each person has taken back."""
    link_hashes: list[str | None]
    """The SHA-256 of each person's key, at a table of `citadels serve`. A shared replay so gives no link away."""
    invitation_hashes: list[str | None]
    """The same for an invitation that nobody has taken yet."""
    rematch: str | None = Field(default=None, pattern="^[0-9a-f]{12}$")
    """The number of the table at which these players went on."""
    default_model: str = FIRST_MODEL
    """The shipped network of the bots that name none, so that a later default does not change the opponents."""
    networks: list[dict[str, str] | None] = Field(default_factory=list)
    """For the record: each bot's network, by name and hash."""

    @classmethod
    def of(cls, specs: Sequence[BotSpec | None]) -> Self:
        return cls(
            bots=[None if spec is None else str(spec) for spec in specs],
            taken_back=[0] * len(specs),
            link_hashes=[None] * len(specs),
            invitation_hashes=[None] * len(specs),
            default_model=next((spec.default_model for spec in specs if spec), DEFAULT_MODEL),
            networks=[None if spec is None else spec.network for spec in specs],
        )

    def with_seat(self, seat: int, **entries: Any) -> Self:
        """A copy, with other entries for this seat in the lists that are named."""
        lists = {key: getattr(self, key).copy() for key in entries}
        for key, entry in entries.items():
            lists[key][seat] = entry
        return self.model_copy(update=lists)

    def is_persons(self, seat: int) -> bool:
        """Whether the seat belongs to a person, even if a bot stands in for them."""
        return self.bots[seat] is None or bool(self.link_hashes[seat] or self.invitation_hashes[seat])


class _SeatingV1(Settings):
    seat: int
    bots: list[str]
    """One for all the other seats, or one for each."""


class _SeatingV2(Settings):
    bots: list[str | None]
    tickets: list[int]
    """How many moves each person has made or taken back."""
    link_hashes: list[str | None]
    default_model: str = FIRST_MODEL
    networks: list[dict[str, str] | None] = Field(default_factory=list)


@dataclass(frozen=True)
class SavedGame:
    game: Game
    names: tuple[str, ...]
    seating: MatchSeats
    notes: dict[int, Any]

    @classmethod
    def load(cls, path: Path) -> Self:
        replay = open_replay(path)
        if (note := seating_note(replay)) is None:
            raise UserError(f"{path} is a replay, but not a saved game; `citadels replay` shows it")
        seating = _read_seating(note, replay, str(path))
        try:
            game = replay.rerun()
        except ReplayError as error:
            raise UserError(f"{path} cannot be resumed: {error}") from None
        return cls(game, replay.names, seating, {step: frame.note for step, frame in enumerate(replay.frames[1:])})


def _read_seating(note: dict[str, Any], replay: Replay, source: str) -> MatchSeats:
    check_version(note, source, SEATING_VERSION)
    version, players = note.get("version", 1), len(replay.names)
    fields, blank = {key: value for key, value in note.items() if key != "version"}, MatchSeats.of([None] * players)
    if version == 1:
        old = check_config(fields, _SeatingV1, source)
        bots = old.bots * (players - 1) if len(old.bots) == 1 else old.bots
        seats = [*bots[: old.seat], None, *bots[old.seat :]] if 0 <= old.seat < players else []
        seating = blank.model_copy(update={"bots": seats, "default_model": FIRST_MODEL})
    elif version == 2:
        kept, movers = dict(check_config(fields, _SeatingV2, source)), [frame.seat for frame in replay.frames]
        taken_back = [max(0, tickets - movers.count(seat)) // 2 for seat, tickets in enumerate(kept.pop("tickets"))]
        seating = blank.model_copy(update=kept | {"taken_back": taken_back})
    else:
        seating = check_config(fields, MatchSeats, source)
    parts = (seating.bots, seating.taken_back, seating.link_hashes, seating.invitation_hashes)
    if None not in seating.bots or any(len(part) != players for part in parts):
        raise UserError(f"{source}: its note of who sits where does not fit its {players} players")
    return seating
