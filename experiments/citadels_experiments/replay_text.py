"""A replay as text, from its stored events alone."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from citadels_env import Replay
from citadels_env.positions import schema
from citadels_env.replays import Frame
from citadels_experiments.showing.terminal import cards_text, event_lines
from citadels_experiments.showing.words import action_words, read_note, seat_names

CHOICES_SHOWN = 4
_FORMATS = {"policy": "{:.0%}", "values": "value {:.3f}", "visits": "{:.0f} visits"}


def replay_lines(replay: Replay, seat: int | None = None) -> Iterator[Text]:
    """The game with all its secrets, or as one seat saw it."""
    names = seat_names(replay.names)
    yield Text(f"Players, from seat 0: {', '.join(names)}")
    if isinstance(cast := schema.checked(replay.frames[0].position)["cast"], list):
        yield Text("Cast: ") + cards_text(cast)
    yield Text("All cards are shown.\n" if seat is None else f"As {names[seat]} saw it.\n")
    for frame in replay.frames:
        if seat in (None, frame.seat):
            yield from _note_lines(frame, names)
        yield from event_lines((event if seat is None else event.seen_by(seat) for event in frame.events), names)
    last = replay.frames[-1]
    yield Text("\nFinal cities:" if any(e.kind == "win" for e in last.events) else "\nThe game is unfinished. Cities:")
    for name, player in zip(names, schema.checked(last.position)["players"], strict=True):
        yield Text(f"  {name}: ") + (cards_text(player["city"], player["beautified"]) or Text("empty"))


def _note_lines(frame: Frame, names: Sequence[str]) -> Iterator[Text]:
    if frame.seat is None:
        return
    numbers, remarks = read_note(frame.note)
    choices = [
        " ".join([action_words(action, frame.seat, names), *(_FORMATS[key].format(n) for key, n in measures.items())])
        for action, measures in list(numbers.items())[:CHOICES_SHOWN]
    ]
    for line in filter(None, [", ".join(choices), *remarks]):
        yield Text(f"    [{names[frame.seat]}: {line}]", "dim")
