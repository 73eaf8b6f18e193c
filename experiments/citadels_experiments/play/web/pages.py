"""What a seat's browser is sent. Nothing here is given the game: only that seat's view, and public facts."""

from collections.abc import Sequence
from typing import Any

from citadels_env import Event, View
from citadels_env.render.questions import question
from citadels_experiments.play.display.choices import ChoiceCard, choices, obstacles
from citadels_experiments.play.display.scenes import seat_scene

_DRAWN_OR_SEEN = ("keep_card", "scholar_card", "wizard_card")  # choices among cards that are not in the hand
_OWN_CITY = ("necropolis_district", "diplomat_own_district", "artist_district")
_BY_CHARACTER = ("kill", "bewitch", "rob")
_BY_SEAT = (
    *("loot", "take_gold", "take_card", "swap_hands", "see_hand", "destroy", "seize", "confiscate"),
    *("real_threat", "theater"),
)


class SeatPage:
    """Follows one seat's views. The log only grows, so a browser asks for the lines that it lacks."""

    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.view, self._names = view, names
        self.log: list[list[Any]] = []
        self._round: list[Event] = []
        self._characters: set[str] = set()
        self._events_read = 0
        self._read_events()
        self._news = len(self.log) - sum(event.is_told for event in self._round)

    def mark_as_read(self) -> None:
        """What happens from now on is news."""
        self._read_events()
        self._news = len(self.log)

    def state(self, log_start: int, can_go_back: bool) -> dict[str, Any]:
        self._read_events()
        view, log_start = self.view, min(log_start, len(self.log))
        decides = view.actor == view.seat
        return {
            "scene": seat_scene(view, self._round, self._names),
            "hand": view.hand,
            "set_aside": view.chosen + view.marking if decides and view.decision != "wizard_build" else [],
            "decision": self._decision() | {"back": can_go_back} if decides else None,
            "log": self.log[log_start:],
            "log_start": log_start,
            "news": self._news,
        }

    def _read_events(self) -> None:
        seat = self.view.seat
        for event in self.view.events(since=self._events_read):
            self._events_read += 1
            if event.kind == "round":
                self._round, self._characters = [], set()
            elif event.kind in ("pick", "theater_card"):
                change = self._characters.update if event.seat == seat else self._characters.difference_update
                change(event.secrets)
            self._round.append(event)
            names_mine = event.kind in _BY_CHARACTER and event.subject in self._characters
            hurts = names_mine or (event.kind in _BY_SEAT and event.other == seat != event.seat)
            if event.is_told:
                sentence = event.sentence(self._names) + " That is you." * names_mine
                self.log.append([event.kind, sentence, event.seat, hurts])

    def _decision(self) -> dict[str, Any]:
        view = self.view
        return {
            "kind": view.decision,
            "question": question(view, self._names),
            "choices": [self._choice(choice) for choice in choices(view, self._names)],
            "obstacles": obstacles(view),
        }

    def _choice(self, choice: ChoiceCard) -> dict[str, Any]:
        """`shown` says where the page puts it, and `city` whose district it is."""
        view, verb = self.view, str(choice.action).split()[0]
        if verb == "build" or (verb == "choose" and view.decision not in _DRAWN_OR_SEEN):
            shown = "hand"
        elif verb == "name" and view.decision != "theater_character":
            shown = "name"
        else:
            shown = "card" if verb in ("pick", "discard", "choose", "target", "name") else "button"
        city = None if verb != "target" else view.seat if view.decision in _OWN_CITY else view.pending.get("seat")
        return choice._asdict() | {"action": str(choice.action), "shown": shown, "city": city}
