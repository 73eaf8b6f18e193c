"""The drafts of earlier rounds, as a seat saw them, recovered from its view and its log."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from citadels_env import Event, Game, View
from citadels_env.bot_api import LAST_RANK, State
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


class PastDraft(NamedTuple):
    at_pick: View
    """The seat's view at its last pick. Hands have their true sizes, and invented cards."""
    ended: State
    """That view's record, with the characters that the rest of the round showed."""


def past_drafts(view: View, events: Sequence[Event]) -> Iterator[PastDraft]:
    """For each whole round among these last events of the view's log, in order, if it tells who picked what."""
    starts = [index for index, event in enumerate(events) if event.kind == "round"]
    table, rounds = PastTable(view), []
    for start, end in reversed(list(pairwise([*starts, len(events)]))):
        for event in reversed(events[start:end]):
            table.undo(event)
        if end < len(events) and not any(event.kind == "theater" for event in events[start:end]):
            rounds.append((table.position(), events[start:end]))
    for position, of_round in reversed(rounds):
        if at_pick := _view_at_pick(view, position, of_round):
            yield PastDraft(at_pick, _with_reveals(at_pick, of_round))


class PastTable:
    """The gold, hand sizes and cities of a view, taken back one event at a time."""

    def __init__(self, view: View) -> None:
        self._gold, self._hands, self._tax_pot = view.stashes, view.hand_sizes, view.tax_pot
        self._cities, self._coins = view.cities, view.beautified
        if "building" in view.pending and (builder := view.turn_seat) is not None:  # A build is logged once it stands.
            self._hands[builder] += 1
            self._gold[builder] += int(view.pending["price"]) * (view.decision == "confiscate")

    def position(self) -> dict[str, Any]:
        seats = zip(self._gold, self._hands, self._cities, self._coins, strict=True)
        players = [{"gold": g, "hand": hand, "city": sorted(c), "beautified": sorted(b)} for g, hand, c, b in seats]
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


def _view_at_pick(view: View, position: dict[str, Any], events: Sequence[Event]) -> View | None:
    """None if the log lacks the seat's own packs, as another seat's does in a sampled world."""
    own = [event for event in events if event.seat == view.seat and event.secrets]
    packs = [index for index, event in enumerate(own) if event.kind == "pack"]
    if len(packs) < view.options.numbers.characters_each:
        return None
    position["players"][view.seat] |= {
        "offered": [own[index].secrets for index in packs],
        "characters": [event.secrets[0] for event in own[: packs[-1]] if event.kind == "pick"],
        "discarded": [event.secrets[0] for event in own[: packs[-1]] if event.kind == "discard_character"],
    }
    face_up = [name for event in events if event.kind == "face_up" for name in event.characters]
    position |= {"round": events[0].amount, "crown": events[0].seat, "face_up": face_up}
    position |= {"seat": view.seat, "cast": view.cast, "uniques": view.uniques}
    return Game.from_position(position, **view.options.as_dict()).view(view.seat)


def _with_reveals(at_pick: View, events: Sequence[Event]) -> State:
    ended = at_pick.record.copy()
    ended.now.slot, ended.now.called = ended.now.slots, LAST_RANK
    for event in events:
        if event.kind == "reveal" and event.seat is not None:
            ended.now.revealed[event.seat] |= 1 << rank_of(str(event.subject))
        elif event.kind == "kill":
            ended.now.killed = rank_of(str(event.subject))
    return ended
