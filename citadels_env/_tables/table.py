"""The public facts of a game, by name. `Game` and `View` both have them."""

import sys
from typing import Any

from citadels_env._tables.fields import StateFields, cards_in
from citadels_env.actions import ACTIONS, Action
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_env.compiling import bits
from citadels_env.engine.cards import NO_CHARACTER, NO_DISTRICT, NO_RANK
from citadels_env.engine.codes import Decision
from citadels_env.engine.state import MAX_LEGAL, NOBODY, TUCKED, State
from citadels_env.options import GameOptions

_DECISIONS = tuple(decision.name.lower() for decision in Decision)


def _low_byte(name: str) -> int:
    """Reading a small field as one byte is ten times faster than through NumPy."""
    return State.offset(name) + (0 if sys.byteorder == "little" else State.dtype[name].itemsize - 1)


_ACTOR, _DECISION, _LEGAL_COUNT = map(_low_byte, ("actor", "decision", "legal_count"))
_LEGAL_TYPE: Any = State.dtype["legal"].base
_LEGAL = slice(State.offset("legal"), State.offset("legal") + MAX_LEGAL * _LEGAL_TYPE.itemsize)


def _seat(seat: int) -> int | None:
    return None if seat == NOBODY else seat


class PublicFacts:
    """Cards are lower-case names. A list with one item per player goes by absolute seat."""

    options: GameOptions

    def _attach(self, state: State) -> None:
        self._state = state
        self._bytes = state.data
        self._legal: Any = memoryview(state.data)[_LEGAL].cast(_LEGAL_TYPE.char)

    @property
    def _fields(self) -> Any:
        return StateFields(self._bytes)

    def legal_actions(self) -> list[Action]:
        """In ascending order. Empty once the game is over, and in the view of a seat that need not decide."""
        return [ACTIONS[number] for number in self._legal[: self._bytes[_LEGAL_COUNT]]]

    @property
    def actor(self) -> int | None:
        """The seat that must decide; None once the game is over."""
        seat = self._bytes[_ACTOR]
        return None if seat == NOBODY else seat

    @property
    def is_over(self) -> bool:
        return self._bytes[_ACTOR] == NOBODY

    @property
    def decision(self) -> str:
        """What the actor is being asked: a `Decision`, in lower case."""
        return _DECISIONS[self._bytes[_DECISION]]

    @property
    def truncated(self) -> bool:
        """Whether the round cap ended the game."""
        return self.is_over and not (self._fields.completed or self.options.numbers.fixed_length)

    @property
    def winner(self) -> int | None:
        return _seat(self._fields.winner)

    @property
    def final_scores(self) -> list[int] | None:
        return list(self._fields.score[: self.players]) if self.is_over else None

    @property
    def players(self) -> int:
        return self.options.players

    @property
    def round(self) -> int:
        return int(self._fields.round_number)

    @property
    def crown(self) -> int:
        return int(self._fields.crown)

    @property
    def cast(self) -> list[str]:
        """The characters in this game, by rank."""
        return [CHARACTER_NAMES[character] for character in self._fields.cast if character != NO_CHARACTER]

    @property
    def cast_by_rank(self) -> dict[int, str]:
        """The same, under their ranks. A smaller cast, under house rules, skips some."""
        return {rank: CHARACTER_NAMES[c] for rank, c in enumerate(self._fields.cast) if c != NO_CHARACTER}

    @property
    def uniques(self) -> list[str]:
        return [DISTRICT_NAMES[district] for district in bits(self._fields.uniques)]

    @property
    def stashes(self) -> list[int]:
        return list(self._fields.gold[: self.players])

    @property
    def hand_sizes(self) -> list[int]:
        return [hand.total for hand in self._fields.piles[: self.players]]

    @property
    def cities(self) -> list[list[str]]:
        return [cards_in(city) for city in self._fields.city[: self.players]]

    @property
    def beautified(self) -> list[list[str]]:
        """For each seat, the districts of its city that carry a coin."""
        return [cards_in(pile) for pile in self._fields.beautified[: self.players]]

    @property
    def completed(self) -> list[str | None]:
        """For each seat: "first", "later" or None."""
        first, seats = self._fields.first_completed, self._fields.completed
        return ["first" if s == first else "later" if seats >> s & 1 else None for s in range(self.players)]

    @property
    def deck_size(self) -> int:
        return int(self._fields.deck_size)

    @property
    def tax_pot(self) -> int:
        return int(self._fields.tax_pot)

    @property
    def museum_size(self) -> int:
        return int(self._fields.piles[TUCKED].total)

    @property
    def face_up(self) -> list[str]:
        return self._characters(self._fields.now.face_up)

    @property
    def revealed(self) -> list[list[str]]:
        """For each seat, the characters that it has shown this round."""
        return [self._characters(ranks) for ranks in self._fields.now.revealed[: self.players]]

    @property
    def called(self) -> str | None:
        """The character called last; None during the draft."""
        return self._character(self._fields.now.called)

    @property
    def turn_seat(self) -> int | None:
        """The seat whose turn it is, which need not be the actor."""
        return _seat(self._fields.turn.seat)

    @property
    def killed(self) -> str | None:
        return self._character(self._fields.now.killed)

    @property
    def bewitched(self) -> str | None:
        return self._character(self._fields.now.bewitched)

    @property
    def robbed(self) -> str | None:
        return self._character(self._fields.now.robbed)

    @property
    def warrants(self) -> list[str]:
        return self._characters(self._fields.now.warrants)

    @property
    def threats(self) -> list[str]:
        """The characters whose threat is not yet settled."""
        return self._characters(self._fields.now.threats)

    @property
    def protected(self) -> list[int]:
        """The seats with the Bishop's immunity."""
        return list(bits(self._fields.now.protected))

    @property
    def pending(self) -> dict[str, int | str]:
        """The public choices so far in a move of several steps."""
        pending, facts = self._fields.pending, dict[str, int | str]()
        if pending.seat != NOBODY:
            facts["seat"] = pending.seat
        if pending.district != NO_DISTRICT:
            facts |= {"building": DISTRICT_NAMES[pending.district], "price": pending.price}
        if pending.target != NO_DISTRICT:
            facts["target"] = "beautified " * bool(pending.target_beautified) + DISTRICT_NAMES[pending.target]
        counts = {"choices_left": pending.left, "income_gold": pending.gold, "income_cards": pending.cards}
        return facts | {name: count for name, count in counts.items() if count}

    def _character(self, rank: int) -> str | None:
        return None if rank == NO_RANK else CHARACTER_NAMES[self._fields.cast[rank]]

    def _characters(self, ranks: int) -> list[str]:
        cast = self._fields.cast
        return [CHARACTER_NAMES[cast[rank]] for rank in bits(ranks)]
