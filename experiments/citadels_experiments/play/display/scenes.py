"""What a viewer may see of the table. All hiding is done here: drawing/table.js draws whatever it is given.

A viewer is a seat, or None for all cards.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_env import Event, Game, View
from citadels_env.catalogue.cards import with_coins
from citadels_env.replays import Frame
from citadels_experiments.play.display.endings import ending
from citadels_experiments.play.display.words import score_label

DECK_CARDS_SHOWN = 4


def without_log(view: View) -> View:
    """A view that is as quick to invent worlds from late in a game as early."""
    return View(view.record, view.seat, view.options, b"", Game.from_record)


@dataclass
class Moment:
    frame: Frame
    game: Game | None
    """None if these rules cannot reproduce it. Only the engine knows which cards a seat remembers."""
    score_lines: list[dict[str, int]]
    names: Sequence[str]
    forfeited: Collection[int] = ()

    def __post_init__(self) -> None:
        self.position = self.frame.position
        self.turn = self.position.get("turn") or {"decision": "pick", "actor": self.position["crown"]}
        self.revealed = self.turn.get("revealed") or [[] for _ in self.score_lines]
        self.final_scores = {event.seat: event.amount for event in self.frame.events if event.kind == "score"}
        self.ending = ending(self.frame, self.names, self.forfeited)


class Watcher:
    """Follows the game for one viewer, and remembers what it has seen of this round's draft."""

    def __init__(self, viewer: int | None, city_size: int) -> None:
        self.viewer, self.city_size = viewer, city_size
        self.holders: dict[str, int | None] = {}
        self.face_down: set[str] = set()
        self.packs: list[set[str]] = []

    def watch(self, moment: Moment) -> dict[str, Any]:
        for event in self.events(moment):
            self._remember(event)
        for seat, player in enumerate(moment.position["players"]):
            self.holders |= dict.fromkeys(player["characters"] if self.sees(seat) else moment.revealed[seat], seat)
        known: list[list[str]] = [[] for _ in moment.names]
        if self.viewer is not None and moment.game:
            known = moment.game.view(self.viewer).known_hands
        return {
            "table": self._table(moment),
            "cast": [self._character(moment, name) for name in moment.position["cast"]],
            "seats": [self._seat(moment, seat, cards) for seat, cards in enumerate(known)],
        }

    def watch_view(self, view: View, events: Sequence[Event], names: Sequence[str]) -> dict[str, Any]:
        """The table as a seat sees it now, from its view and its events since the last call.

        It is drawn from an invented world, so even a mistake in the hiding below could show no real secret.
        """
        world = without_log(view).sample_world(0)
        return self.watch(Moment(Frame(None, None, tuple(events), world.position()), world, world.score_lines(), names))

    def events(self, moment: Moment) -> list[Event]:
        return [event if self.viewer is None else event.seen_by(self.viewer) for event in moment.frame.events]

    def sees(self, seat: int | None) -> bool:
        return self.viewer is None or self.viewer == seat

    def _remember(self, event: Event) -> None:
        if event.kind == "round":
            self.holders, self.face_down, self.packs = {}, set(), []
        elif event.kind == "pack" and event.secrets:
            self.packs.append(set(event.secrets))
            self.face_down -= self.packs[-1]  # the last-player rule
        elif event.kind in ("face_down", "discard_character"):
            self.face_down |= set(event.secrets)
        elif event.kind == "theater":
            self.holders = {name: seat for name, seat in self.holders.items() if seat not in (event.seat, event.other)}
        elif event.kind == "theater_card":
            self.holders |= dict.fromkeys(event.secrets, event.seat)

    def _table(self, moment: Moment) -> dict[str, Any]:
        position = moment.position
        return {
            "round": position["round"],
            "crown": position["crown"],
            "actor": moment.turn["actor"],
            "called": moment.turn.get("called"),
            "deck": len(position["deck"]),
            "top": position["deck"][:DECK_CARDS_SHOWN] if self.viewer is None else [],
            "tax": position["tax_pot"] if "tax_collector" in position["cast"] else None,
            "last_round": any(player["completed"] for player in position["players"]),
            "winner": moment.ending and moment.ending.winner,
            "ending": moment.ending and moment.ending._asdict(),
        }

    def _character(self, moment: Moment, name: str) -> dict[str, Any]:
        position, turn = moment.position, moment.turn
        marks = [mark for mark in ("killed", "bewitched", "robbed") if name == (position | turn).get(mark)]
        for marker, listed, secret, true, placer in (
            ("warrant", "warrants", "signed_warrant", "signed", "magistrate"),
            ("threat", "threats", "real_threat", "real", "blackmailer"),
        ):
            if name in turn.get(listed, ()):
                # A bewitched Blackmailer's threats are the Witch's.
                placed_by = self.holders.get("witch" if turn.get("bewitched") == placer else placer)
                marks.append(f"{true} {marker}" if self.sees(placed_by) and turn.get(secret) == name else marker)
        return {"name": name, "holder": self.holders.get(name), "place": self._place(moment, name), "marks": marks}

    def _place(self, moment: Moment, name: str) -> str:
        """Where a character is, if nobody is known to hold it."""
        if name in moment.position["face_up"]:
            return "face up"
        if name in self.face_down:
            return "face down"
        drafting = moment.turn["decision"] in ("pick", "discard_character")
        if self.viewer is None:
            return "in the pack" if drafting else "face down"
        if not self.packs:
            return "unseen"
        if not any(name in pack for pack in self.packs):
            return "not offered"
        in_hand = drafting and moment.turn["actor"] == self.viewer and name in self.packs[-1]
        return "in the pack" if in_hand else "passed on"

    def _seat(self, moment: Moment, seat: int, known: list[str]) -> dict[str, Any]:
        player, turn, sees = moment.position["players"][seat], moment.turn, self.sees(seat)
        hand = player["hand"] if sees else known
        characters = [name for name in moment.position["cast"] if self.holders.get(name) == seat]
        lines = {line: points for line, points in moment.score_lines[seat].items() if points}
        if not sees and not moment.final_scores:
            lines.pop("secret_vault", None)
        building = Counter(filter(None, [turn.get("pending", {}).get("building")]))
        drawn = list((Counter(turn.get("loose", ())) - building).elements()) if turn["actor"] == seat else []
        return {
            "gold": player["gold"],
            "city": with_coins(player["city"], player["beautified"]),
            "vacant": max(0, self.city_size - len(player["city"]) - ("monument" in player["city"])),
            "forfeited": seat in moment.forfeited,
            "museum": len(player["museum"]),
            "completed": player["completed"],
            "hand": hand + [None] * (len(player["hand"]) - len(hand)),
            "drawn": drawn if sees else [None] * len(drawn),
            "characters": [[name, name in moment.revealed[seat]] for name in characters]
            + [[None, False]] * (len(player["characters"]) - len(characters)),
            "score": moment.final_scores.get(seat, sum(lines.values())),
            "lines": [[score_label(line), points] for line, points in lines.items()],
        }
