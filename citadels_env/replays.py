"""Replays: a game as JSON that always displays, and that the same rules reproduce exactly."""

import copy
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from citadels_env.common.files import readable_version, user_path, write_atomic, write_private
from citadels_env.common.names import whole_number
from citadels_env.events import Event
from citadels_env.game import Game
from citadels_env.options import ENV_VERSION
from citadels_env.positions import schema, version1

FORMAT = "citadels-replay"
REPLAY_VERSION = 2
MAX_BYTES = 256 * 2**20
_END = b"\n]}\n"  # closes a `Recording`


class ReplayError(ValueError):
    """The replay is damaged, is something else, or does not follow these rules."""


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ReplayError(f"{where}: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise ReplayError(f"{where}: {error}") from None


@dataclass(frozen=True)
class Frame:
    """One step: who played what, what happened, and the position after it. Step 0 is the setup, and has no action."""

    seat: int | None
    action: str | None
    events: tuple[Event, ...]
    position: dict[str, Any]
    note: Any = None
    """Plain data that the recorder added to this step, such as a bot's probabilities."""


def _start(seed: int, options: Mapping[str, Any], position: Mapping[str, Any] | None) -> Game:
    """The options hold all the house rules that were in force, so the position's own must not be added to them."""
    if position is None:
        return Game(seed, **options)
    return Game.from_position({**position, "house_rules": options.get("house_rules")}, seed, **options)


def rewound(game: Game) -> Game:
    """A game as it was before its first action."""
    if not game.replayable:
        raise ReplayError("this game has no past to replay: it is a sampled world, or a copy from a batch")
    return _start(game.seed, game.options.as_dict(), game.start)


class _Recorder:
    def __init__(self, game: Game) -> None:
        self.game, self._seen = game, 0

    def frame(self, action: str | None, note: Any = None) -> Frame:
        """Play an action, unless it is None, and describe the result."""
        seat = None if action is None else self.game.actor
        if action is not None:
            self.game.step(action)
        events = self.game.events(since=self._seen)
        self._seen += len(events)
        return Frame(seat, action, tuple(events), self.game.position(), note)

    def catch_up(self, game: Game, notes: Mapping[int, Any]) -> list[Frame]:
        """Play and describe the actions by which `game` is ahead."""
        done = len(self.game.history)
        return [self.frame(str(action), notes.get(i)) for i, action in enumerate(game.history[done:], done)]


@dataclass(frozen=True)
class Replay:
    options: dict[str, Any]
    seed: int
    start: dict[str, Any] | None
    """The position that the game was loaded from, if any."""
    names: tuple[str, ...]
    frames: tuple[Frame, ...]
    env_version: int = ENV_VERSION

    @classmethod
    def from_game(cls, game: Game, names: Sequence[str] | None = None, notes: Mapping[int, Any] | None = None) -> Self:
        """Record a game, finished or not. `notes[i]` goes with the action `game.history[i]`."""
        recorder = _Recorder(rewound(game))
        if names is not None and len(names) != game.players:
            raise ReplayError(f"a game of {game.players} players needs {game.players} names, not {len(names)}")
        frames = [recorder.frame(None), *recorder.catch_up(game, notes or {})]
        names = names or [p.get("name", f"Player {seat}") for seat, p in enumerate(frames[0].position["players"])]
        return cls(game.options.as_dict(), game.seed, game.start, tuple(map(str, names)), tuple(frames))

    @property
    def actions(self) -> list[str]:
        return [str(frame.action) for frame in self.frames[1:]]

    def sentences(self, seat: int | None = None) -> list[str]:
        """The event log with all secrets, or as one seat saw it."""
        if seat is not None:
            whole_number(seat, "seat", 0, len(self.names) - 1)
        events = [event for frame in self.frames for event in frame.events if event.is_told]
        return [(event if seat is None else event.seen_by(seat)).sentence(self.names) for event in events]

    def first_game(self) -> Game:
        """The game before its first action."""
        with _blaming("step 0"):
            return _start(self.seed, self.options, self.start)

    def rerun(self) -> Game:
        """Play the actions again, and check each step against what is stored."""
        return self._rerun()[0]

    def _rerun(self) -> tuple[Game, tuple[Frame, ...]]:
        if self.env_version != ENV_VERSION:
            raise ReplayError(
                f"step 0: the replay is of environment version {self.env_version} and this is version {ENV_VERSION}, "
                "so it can be shown but not run again"
            )
        recorder, frames = _Recorder(self.first_game()), []
        for step, stored in enumerate(self.frames):
            with _blaming(f"step {step}"):
                frames.append(played := recorder.frame(stored.action, stored.note))
                if stored.position.get("version", 1) == 1:
                    played = replace(played, position=version1.as_it_was_described(played.position))
                for part in ("seat", "events", "position"):
                    if getattr(played, part) != getattr(stored, part):
                        raise ValueError(f"{stored.action or 'the setup'} does not lead to the stored {part}")
        return recorder.game, tuple(frames)

    def _from_version_1(self) -> Self:
        """The positions of version 1 left things out, which playing it again restores."""
        with _blaming("step 0"):
            replay = replace(self, start=self.start and version1.as_it_was_loaded(self.start))
        with suppress(ReplayError):  # It can still be shown, and `rerun` will give the cause.
            return replace(replay, frames=replay._rerun()[1])
        return replay

    def as_dict(self) -> dict[str, Any]:
        steps = [_plain_step(frame) for frame in self.frames]
        header = {"format": FORMAT, "version": REPLAY_VERSION, "env_version": self.env_version}
        game = {"options": self.options, "seed": self.seed, "start": self.start, "names": list(self.names)}
        return header | game | {"steps": steps}

    @classmethod
    def from_dict(cls, plain: Any) -> Self:
        if not isinstance(plain, dict) or plain.get("format") != FORMAT:
            raise ReplayError(f'this is not a Citadels replay: it lacks "format": "{FORMAT}"')
        with _blaming("the replay's header"):
            version = readable_version(plain.get("version", 1), REPLAY_VERSION)
            options, seed = dict(plain["options"]), whole_number(plain["seed"], "seed", 0)
            env_version = whole_number(plain["env_version"], "env_version", 0)
            names, steps = tuple(map(str, plain["names"])), list(plain["steps"])
            if not steps:
                raise ValueError("there are no steps")
        frames = tuple(_read_frame(step, stored, names) for step, stored in enumerate(steps))
        replay = cls(options, seed, plain.get("start"), names, frames, env_version)
        return replay._from_version_1() if version == 1 else replay

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all."""
        write_atomic(path, _json(self.as_dict()) + b"\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a replay and check its form. `rerun` checks it against the rules."""
        path = user_path(path)
        if path.stat().st_size > MAX_BYTES:
            raise ReplayError(f"{path} is larger than any replay ({MAX_BYTES // 2**20} MiB at most)")
        content, end, _ = path.read_bytes().partition(_END)
        try:
            plain = json.loads(content + end)
        except json.JSONDecodeError as error:
            step = error.doc.count('"action"', 0, error.pos) - 1
            raise ReplayError(f"{path} is not valid JSON{f' at step {step}' * (step >= 0)}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise ReplayError(f"{path} is not valid JSON: {error}") from None
        with _blaming(str(path)):
            return cls.from_dict(plain)


class Recording:
    """A replay file that grows with its game, at the same cost for every move. Only its owner may read it.

    New steps are written after the end of the replay, where `Replay.load` does not look. Once they are on disk, a comma
    replaces the closing brackets. So the file holds a whole replay whenever the program is killed or the disk fills.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._recorder: _Recorder | None = None  # at the last step that was saved
        self._opening: Any = None
        self._size = 0

    def save(self, game: Game, names: Sequence[str], notes: Mapping[int, Any], first_note: Any) -> None:
        """Store what `Replay.from_game(game, names, notes)` would, with `first_note` on step 0."""
        opening = (tuple(names), first_note)
        if self._recorder and opening == self._opening and self._can_grow(self._recorder.game, game):
            recorder = copy.copy(self._recorder)
            recorder.game = recorder.game.clone()
            frames = recorder.catch_up(game, notes)
            size = self._size + (self._append(frames) if frames else 0)
        else:
            recorder = _Recorder(rewound(game))
            frames = [recorder.frame(None, first_note), *recorder.catch_up(game, notes)]
            header = _json(Replay(game.options.as_dict(), game.seed, game.start, tuple(names), ()).as_dict())
            content = _closed(header.removesuffix(b"]}"), frames)
            write_private(self.path, content)
            size = len(content)
        # The size comes last: if Ctrl-C gets in before it, the next save writes the file afresh.
        self._recorder, self._opening, self._size = recorder, opening, size

    def _can_grow(self, saved: Game, game: Game) -> bool:
        """False if a move was taken back, or the file is not as it was left."""
        history = saved.history
        return (
            game.history[: len(history)] == history and self.path.is_file() and self._size == self.path.stat().st_size
        )

    def _append(self, frames: Sequence[Frame]) -> int:
        content = _closed(b"", frames)
        try:
            with open(self.path, "r+b") as file:
                file.seek(self._size)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                file.seek(self._size - len(b"]}\n"))
                file.write(b", ")
        except OSError:
            os.truncate(self.path, self._size)
            raise
        return len(content)


def _closed(start: bytes, frames: Sequence[Frame]) -> bytes:
    """Steps and the replay's end. The length is a multiple of 4, so that no end lies across two blocks of a disk."""
    content = start + b",\n".join(_json(_plain_step(frame)) for frame in frames)
    return content + b" " * (-len(content) % len(_END)) + _END


def _plain_step(frame: Frame) -> dict[str, Any]:
    return vars(frame) | {"events": [event.as_dict() for event in frame.events]}


def _json(plain: Any) -> bytes:
    return json.dumps(plain, separators=(",", ":"), allow_nan=False).encode()


def _read_frame(step: int, stored: Any, names: Sequence[str]) -> Frame:
    with _blaming(f"step {step}"):
        seat, action = stored["seat"], stored["action"]
        if step:
            seat = whole_number(seat, "seat", 0, len(names) - 1)
        if not isinstance(action, str if step else type(None)):
            raise ValueError(f"the action must be {'a name' if step else 'null'}, not {action!r}")
        events = tuple(_read_event(event, names) for event in stored["events"])
        if len(schema.checked(stored["position"])["players"]) != len(names):
            raise ValueError(f"the position does not have {len(names)} players")
        return Frame(seat, action, events, stored["position"], stored.get("note"))


def _read_event(stored: Any, names: Sequence[str]) -> Event:
    event = Event.from_dict(stored)
    seat, other = (
        None if given is None else whole_number(given, "an event's seat", 0, len(names) - 1)
        for given in (event.seat, event.other)
    )
    event = replace(event, seat=seat, other=other)
    event.sentence(names)  # raises if it cannot be shown
    return event
