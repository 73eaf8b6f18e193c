"""What one seat knows beyond the public facts, by name. `View` has it, and texts are written from it."""

from citadels_env._tables import event_log
from citadels_env._tables.table import PublicFacts
from citadels_env.common.piles import pile_names
from citadels_env.engine.state import IN_DECK, LOOSE, TUCKED, State
from citadels_env.events import Event


class SeatTable(PublicFacts):
    """The table as one seat sees it."""

    seat: int
    _log: event_log.SeatLog

    @property
    def record(self) -> State:
        """The view as the engine holds it, for compiled bots."""
        return self._state

    def events(self, since: int = 0) -> list[Event]:
        """What this seat has seen happen, from event number `since` on."""
        return event_log.decode(self._log.since(since), self.cast_by_rank)

    @property
    def log(self) -> bytes:
        """All of `events()`, as the engine wrote them. A later view of the same game and seat starts with this."""
        return self._log.since(0)

    @property
    def gold(self) -> int:
        return int(self._state.gold[self.seat])

    @property
    def hand(self) -> list[str]:
        return pile_names(self._state.piles[self.seat])

    @property
    def characters(self) -> list[str]:
        return self._characters(self._state.secrets.characters[self.seat])

    @property
    def drawn(self) -> list[str]:
        """The cards that this seat has drawn and is choosing from."""
        return pile_names(self._state.piles[LOOSE])

    @property
    def chosen(self) -> list[str]:
        """The cards set aside so far in the move under way, if this seat knows them."""
        return pile_names(self._state.chosen)

    @property
    def packs(self) -> list[list[str]]:
        """The packs that this seat has picked from in this round."""
        slots = zip(self._state.secrets.slot_pack, self._state.now.slot_keeps, strict=True)
        return [self._characters(pack) for pack, keeps in slots if pack and keeps]

    @property
    def discarded(self) -> list[str]:
        """The characters that this seat has put face down in this round."""
        slots = zip(self._state.secrets.slot_rank, self._state.now.slot_keeps, strict=True)
        return [name for rank, keeps in slots if not keeps and (name := self._character(rank))]

    @property
    def swapped_away(self) -> str | None:
        """The character that this seat lost in the Theater's swap."""
        secrets = self._state.secrets
        return self._character(secrets.swap_given if self.seat == self._state.now.swap_owner else secrets.swap_taken)

    @property
    def signed_warrant(self) -> str | None:
        """The character under the signed warrant, if this seat knows."""
        return self._marked(self._state.secrets.signed_warrant, self._state.now.possibly_signed)

    @property
    def real_threat(self) -> str | None:
        """The character under the real threat, if this seat knows."""
        return self._marked(self._state.secrets.real_threat, self._state.now.possibly_real)

    @property
    def marking(self) -> list[str]:
        """The characters chosen so far for the warrants or threats that this seat is placing."""
        return self._characters(self._state.secrets.marking)

    @property
    def known_hands(self) -> list[list[str]]:
        """For each seat, the cards that this one is sure it holds. Its own entry is its hand."""
        known = self._state.known[self.seat]
        return [self.hand if seat == self.seat else pile_names(known[seat]) for seat in range(self.players)]

    @property
    def known_deck(self) -> list[str]:
        """The cards that this seat is sure are in the deck, in table order."""
        return pile_names(self._state.known[self.seat, IN_DECK])

    @property
    def known_museum(self) -> list[str]:
        """The cards that this seat is sure are under the Museum."""
        return pile_names(self._state.known[self.seat, TUCKED])

    def _marked(self, own_rank: int, candidates: int) -> str | None:
        names = self._characters(candidates)
        return self._character(own_rank) or (names[0] if len(names) == 1 else None)
