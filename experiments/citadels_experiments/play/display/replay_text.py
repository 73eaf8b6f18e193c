"""A replay as text, from its stored events alone."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from citadels_env import Replay
from citadels_env.catalogue.cards import cards_for
from citadels_env.positions import schema
from citadels_env.replays import Frame
from citadels_experiments.play.display.endings import ending, forfeits
from citadels_experiments.play.display.guide import changed_rules
from citadels_experiments.play.display.notes import favourites, read_note, search_source
from citadels_experiments.play.display.terminal import cards_text, event_lines
from citadels_experiments.play.display.words import action_words, seat_names
from citadels_experiments.play.replay_files import options_of


def replay_lines(replay: Replay, seat: int | None = None) -> Iterator[Text]:
    """The game with all its secrets, or as one seat saw it."""
    names, options = seat_names(replay.names), options_of(replay)
    yield Text(f"Players, from seat 0: {', '.join(names)}")
    if isinstance(cast := schema.checked(replay.frames[0].position)["cast"], list):
        yield Text("Cast: ") + cards_text(cast)
    yield from map(Text, changed_rules(options))
    shown = [frame for frame in replay.frames if seat in (None, frame.seat)]
    if (source := search_source(replay)) and any(isinstance(f.note, dict) and "visits" in f.note for f in shown):
        yield Text(source, "dim")
    yield Text("All cards are shown.\n" if seat is None else f"As {names[seat]} saw it.\n")
    for frame in replay.frames:
        if seat in (None, frame.seat):
            yield from _note_lines(frame, names)
        events = [event if seat is None else event.seen_by(seat) for event in frame.events if event.kind != "win"]
        yield from event_lines(events, names)
    last = replay.frames[-1]
    if end := ending(last, names, forfeits(replay)):
        yield Text(" ".join([end.verdict, *end.remarks]), "bold")
    yield Text("\nFinal cities:" if end else "\nThe game is unfinished. Cities:")
    for name, player in zip(names, schema.checked(last.position)["players"], strict=True):
        yield Text(f"  {name}: ") + (
            cards_text(player["city"], player["beautified"], cards_for(options)) or Text("empty")
        )


def _note_lines(frame: Frame, names: Sequence[str]) -> Iterator[Text]:
    if (seat := frame.seat) is None:
        return
    choices = favourites(frame.note, lambda action: action_words(action, seat, names))
    for line in filter(None, ["; ".join(choices), *read_note(frame.note)[1]]):
        yield Text(f"    [{names[seat]}] {line}", "dim")
