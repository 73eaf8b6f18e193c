"""The table at the start of a round, and who picked what, recovered from a seat's view and its log."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from citadels_env import Event, Game, View
from citadels_env.bot_api import LAST_RANK, State, mask_of
from citadels_env.options import rank_of

# By kind of event: what its seat and its other seat gain, for each unit of its amount.
_GOLD = {
    **dict.fromkeys(("gather_gold", "income_gold", "gain_gold", "refund", "collect_tax"), (1, 0)),
    **dict.fromkeys(("pay", "tax", "build"), (-1, 0)),
    **dict.fromkeys(("take_gold", "loot", "real_threat"), (1, -1)),
    **dict.fromkeys(("give_gold", "bribe"), (-1, 1)),
}
_CARDS = {
    **dict.fromkeys(("gain_cards", "keep"), (1, 0)),
    **dict.fromkeys(("discard", "tuck"), (-1, 0)),
    "take_card": (1, -1),
    "give_cards": (-1, 1),
}
_TAX_POT = {"tax": 1, "collect_tax": -1}


class PastRound(NamedTuple):
    start: dict[str, Any]
    """The position at its first pick. Hands have their true sizes, and no known cards."""
    events: Sequence[Event]

    def table(self, view: View) -> View:
        """That position, for the view's seat."""
        position = self.start | {"cast": view.cast, "uniques": view.uniques}
        return Game.from_position(position, **view.options.as_dict()).view(view.seat)

    def shown(self, table: View) -> State | None:
        """The table's record, with all that the seat learnt of the characters by the end. None after a swap."""
        ended, slot = table.record.copy(), 0
        ended.secrets = State().secrets
        ended.now.slot, ended.now.called = ended.now.slots, LAST_RANK
        for event in self.events:
            if event.kind == "theater":
                return None
            if event.kind == "pack":
                ended.secrets.slot_pack[slot] = mask_of(map(rank_of, event.secrets))
            elif event.kind in ("face_down", "pick", "discard_character"):
                ended.secrets.slot_rank[slot] = rank_of(event.secrets[0]) if event.secrets else 0
                slot += 1
            elif event.kind == "reveal":
                ended.now.revealed[event.seat or 0] |= 1 << rank_of(str(event.subject))
            elif event.kind == "kill":
                ended.now.killed = rank_of(str(event.subject))
        return ended


def past_rounds(view: View, events: Sequence[Event]) -> list[PastRound]:
    """Each round that begins among these last events of the view's log, and last of all the round under way.

    If the log begins in the middle of that one, its table is the earliest that is known.
    """
    starts = [index for index, event in enumerate(events) if event.kind == "round"] or [0]
    table, rounds = PastTable(view), list[PastRound]()
    for start, end in reversed(list(pairwise([*starts, len(events)]))):
        of_round = events[start:end]
        for event in reversed(of_round):
            table.undo(event)
        if rounds:
            face_up = [name for event in of_round if event.kind == "face_up" for name in event.characters]
            draft = {"round": of_round[0].amount, "crown": of_round[0].seat, "face_up": face_up}
        else:
            draft = {"round": view.round, "crown": int(view.record.now.slot_seat[1]), "face_up": view.face_up}
        rounds.insert(0, PastRound(table.position() | draft, of_round))
    return rounds


class PastTable:
    """The gold, hand sizes and cities of a view, taken back one event at a time."""

    def __init__(self, view: View) -> None:
        self._gold, self._hands, self._tax_pot = view.stashes, view.hand_sizes, view.tax_pot
        self._cities, self._coins, self._completed = view.cities, view.beautified, view.completed
        if "building" in view.pending and (builder := view.turn_seat) is not None:  # A build is logged once it stands.
            self._hands[builder] += 1
            self._gold[builder] += int(view.pending["price"]) * (view.decision == "confiscate")

    def position(self) -> dict[str, Any]:
        seats = zip(self._gold, self._hands, self._cities, self._coins, self._completed, strict=True)
        players = [
            {"gold": gold, "hand": hand, "city": sorted(city), "beautified": sorted(coins), "completed": completed}
            for gold, hand, city, coins, completed in seats
        ]
        return {"tax_pot": self._tax_pot, "players": players}

    def undo(self, event: Event) -> None:
        kind, seat, district = event.kind, event.seat or 0, event.subject or ""
        other = seat if event.other is None else event.other
        for counts, gains in ((self._gold, _GOLD), (self._hands, _CARDS)):
            if kind in gains:
                counts[seat] -= gains[kind][0] * event.amount
                counts[other] -= gains[kind][1] * event.amount
        self._tax_pot -= _TAX_POT.get(kind, 0) * event.amount
        match kind:
            case "build":
                self._cities[seat].remove(district)
                self._hands[seat] += 1
            case "confiscate":  # The card that the Magistrate builds was not his.
                self._hands[seat] -= 1
                self._hands[other] += 1
            case "complete":
                self._completed[seat] = None
            case "beautify":
                self._coins[seat].remove(district)
                self._gold[seat] += 1
            case "destroy" | "sacrifice":
                self._move(district, event.amount, None, other)
            case "seize":
                self._move(district, event.amount, seat, other)
            case "hand_over":
                self._move(district, event.amount, other, seat)

    def _move(self, district: str, coins: int, source: int | None, target: int) -> None:
        for piles in [self._cities, self._coins] if coins else [self._cities]:
            piles[target].append(district)
            if source is not None:
                piles[source].remove(district)
