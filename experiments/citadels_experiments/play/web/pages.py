"""What a seat's browser is sent. Nothing here is given the game: only that seat's view, and public facts."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from citadels_env import Event, View
from citadels_env.render.questions import question
from citadels_experiments.play.display.choices import ChoiceCard, choices, obstacles
from citadels_experiments.play.display.consequences import consequence, naming
from citadels_experiments.play.display.labels import label, verb
from citadels_experiments.play.display.scenes import Watcher

_MOST_BEATS = 150  # more than a round of eight players
_DRAWN_OR_SEEN = ("keep_card", "scholar_card", "wizard_card")  # choices among cards that are not in the hand
_OWN_CITY = ("necropolis_district", "diplomat_own_district", "artist_district")
_BY_CHARACTER = ("kill", "bewitch", "rob")
_BY_SEAT = (
    *("loot", "take_gold", "take_card", "swap_hands", "see_hand", "destroy", "seize", "confiscate"),
    *("real_threat", "theater"),
)
_GIFTS = ("merchant", "architect", "queen", "tax_collector", "abbot", "navigator", "scholar")
_FREE_GAINS = ("take income", *(f"use {character}" for character in _GIFTS))


class SeatPage:
    """Follows one seat's views. The log only grows, so a browser asks for the lines that it lacks.

    A beat is the table after one step, with the length of the log by then. From these a browser shows the others' moves
    one by one.
    """

    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.names = names
        self.log: list[list[Any]] = []
        self._watcher = Watcher(view.seat, view.options.numbers.city_size)
        self._beats: deque[tuple[int, dict[str, Any]]] = deque(maxlen=_MOST_BEATS)
        self._undrawn: list[tuple[int, View, list[Event]]] = []
        self._characters: set[str] = set()
        self._events_read = 0
        self.see(view)
        self._news = max((line for line, (kind, *_) in enumerate(self.log) if kind == "round"), default=0)

    def see(self, view: View) -> None:
        self.view, events = view, view.events(since=self._events_read)
        self._events_read += len(events)
        for event in events:
            self._read(event)
        self._undrawn.append((len(self.log), view, events))

    def mark_as_read(self) -> None:
        """What happens from now on is news."""
        self._news = len(self.log)

    def table(self, can_go_back: bool = False) -> dict[str, Any]:
        """The table as it stands, and this seat's decision."""
        self._draw(each_step=False)
        view = self.view
        decides = view.actor == view.seat
        return {
            "scene": self._scene,
            "hand": view.hand,
            "set_aside": view.chosen + view.marking if decides and view.decision != "wizard_build" else [],
            "decision": self._decision() | {"back": can_go_back} if decides else None,
        }

    def state(self, log_start: int, can_go_back: bool, with_beats: bool = False) -> dict[str, Any]:
        self._draw(each_step=with_beats)
        log_start = min(log_start, len(self.log))
        beats = [beat for beat in self._beats if max(log_start, self._news) < beat[0] < len(self.log)]
        story = {"log": self.log[log_start:], "log_start": log_start, "news": self._news, "beats": beats * with_beats}
        return self.table(can_go_back) | story

    def _draw(self, each_step: bool) -> None:
        """Drawing is most of the cost of a move, so it waits until a browser asks, and covers only what that wants."""
        events: list[Event] = []
        for count, (lines, view, new_events) in enumerate(self._undrawn, 1):
            events += new_events
            if len(self._undrawn) - count < (_MOST_BEATS if each_step else 1):
                self._scene = self._watcher.watch_view(view, events, self.names)
                if events:
                    self._beats.append((lines, self._scene))
                events = []
        self._undrawn = []

    def _read(self, event: Event) -> None:
        seat = self.view.seat
        if event.kind == "round":
            self._characters = set()
        elif event.kind in ("pick", "theater_card"):
            change = self._characters.update if event.seat == seat else self._characters.difference_update
            change(event.secrets)
        names_mine = event.kind in _BY_CHARACTER and event.subject in self._characters
        hurts = names_mine or (event.kind in _BY_SEAT and event.other == seat != event.seat)
        if event.is_told:
            sentence = event.sentence(self.names) + " That is you." * names_mine
            self.log.append([event.kind, sentence, event.seat, hurts, event.other, event.subject, event.amount])

    def _decision(self) -> dict[str, Any]:
        view = self.view
        return {
            "kind": view.decision,
            "question": question(view, self.names),
            "consequence": consequence(view),
            "naming": naming(view),
            "choices": [self._choice(choice) for choice in choices(view, self.names)],
            "obstacles": obstacles(view),
        }

    def _choice(self, choice: ChoiceCard) -> dict[str, Any]:
        """`shown` says where the page puts it, `city` whose district it is, and `free` that it is a pure gain."""
        view, action = self.view, str(choice.action)
        first = action.split()[0]
        if first == "build" or (first == "choose" and view.decision not in _DRAWN_OR_SEEN):
            shown = "hand"
        elif first == "name" and view.decision != "theater_character":
            shown = "name"
        else:
            shown = "card" if first in ("pick", "discard", "choose", "target", "name") else "button"
        city = None if first != "target" else view.seat if view.decision in _OWN_CITY else view.pending.get("seat")
        words = {"action": action, "verb": verb(view, action), "label": label(view, action, self.names)}
        if shown == "name":
            words["in_vain"] = (
                "nobody has it" if choice.card in view.face_up else "yours" * (choice.card in view.characters)
            )
        return choice._asdict() | words | {"shown": shown, "city": city, "free": action in _FREE_GAINS}
