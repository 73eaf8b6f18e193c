"""Laying out a position's characters: the draft so far, with the picks that nobody has named sampled."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Any

from citadels_env.compiling import bit, bits
from citadels_env.engine import loading
from citadels_env.engine.cards import CROWN_RANK, FIRST_RANK, NO_RANK, mask_of
from citadels_env.engine.codes import Decision
from citadels_env.engine.state import NOBODY, State
from citadels_env.options import rank_of
from citadels_env.positions.decisions import DRAFT_DECISIONS
from citadels_env.positions.schema import UNKNOWN, Position, located, named, turn_of

_ATTEMPTS = 200  # at finding a draft with the right card face down; one in nine does at worst


def ranks_of(characters: Iterable[str]) -> int:
    return mask_of(map(rank_of, characters))


def rank_or_none(character: str | None) -> int:
    return NO_RANK if character is None or character == UNKNOWN else rank_of(character)


def holders(position: Position) -> dict[str, int]:
    """The seat of each character that is named as held."""
    return {name: seat for seat, player in enumerate(position["players"]) for name in named(player["characters"])}


def check_characters(g: State, position: Position) -> None:
    players, most = position["players"], loading.character_limit(g)
    held = [name for player in players for name in (*named(player["characters"]), *player["discarded"])]
    places = Counter([*held, *position["face_up"], *filter(None, [position["face_down"]])])
    if repeated := [name for name, count in places.items() if count > 1]:
        raise ValueError(f"the {repeated[0]} is in two places, but there is one card of each character")
    for seat, player in enumerate(players):
        if len(player["characters"]) > most:
            raise ValueError(f"position.players[{seat}]: with {len(players)} players, each holds {most}")
    if ranks_of(position["face_up"]) & bit(CROWN_RANK):
        raise ValueError("position.face_up: rank 4 is never discarded face up")
    if rank_or_none(position["killed"]) == FIRST_RANK:
        raise ValueError("position.killed: rank 1 cannot be killed")


def check_unseen(position: Position, revealed: Container[str]) -> None:
    """A position written for one seat may name only those characters of its rivals that they have shown."""
    for name, seat in holders(position).items():
        if position["seat"] not in (None, seat) and name not in revealed:
            raise ValueError(
                f"position.players[{seat}].characters: seat {position['seat']} cannot know of the {name}, which has "
                "not been revealed. Leave it out, or set `turn.called`"
            )


def begin_draft(g: State, position: Position) -> None:
    """Go to the first pick. Discards that the position leaves out are random."""
    if len(position["face_up"]) > (most := loading.face_up_limit(g)):
        raise ValueError(f"position.face_up: this table discards {most} characters face up")
    g.round_number -= 1
    loading.start_draft(g, ranks_of(position["face_up"]), rank_or_none(position["face_down"]))


def picker(position: Position) -> int | None:
    """The seat that must pick or discard, if the position is one in the middle of a draft."""
    turn = turn_of(position)
    if turn["called"] or turn["decision"] not in (None, *DRAFT_DECISIONS):
        return None
    choosing = [seat for seat, p in enumerate(position["players"]) if len(p["offered"]) > len(p["characters"])]
    if turn["decision"] and turn["actor"] is not None:
        return int(turn["actor"])
    if turn["decision"] and not choosing:
        raise ValueError("position.turn: a draft under way needs the `actor`, and the characters `offered` to it")
    return next(iter(choosing), None)


class Draft:
    """Writes what the position says of the draft into the game. `complete` then invents the rest."""

    def __init__(self, g: State, position: Position) -> None:
        self._g, self._position, self._turn = g, position, turn_of(position)
        self._players, self._viewer = position["players"], position["seat"]
        self._order = (position["draft"] or {}).get("order", [])
        self._face_down = rank_or_none(position["face_down"] or next(iter(self._order), None))
        actor, each = picker(position), loading.character_limit(g)
        is_seen = actor is not None or any(player["offered"] or player["discarded"] for player in self._players)
        is_whole = self._viewer is not None or all(len(player["characters"]) == each for player in self._players)
        if is_seen or (position["draft"] and is_whole):
            self._plan(actor)
        else:
            self._plan_unseen(each)
        self._note_swap()
        for seat, player in enumerate(self._players):
            with located(f"position.players[{seat}]"):
                self._note_player(seat, player)
        self._note_face_down()

    def _plan(self, actor: int | None) -> None:
        """Let the engine plan the steps of the draft, and go to the one that the position is at."""
        g, position = self._g, self._position
        if len(position["face_up"]) != (count := loading.face_up_limit(g)):
            raise ValueError(f"position.face_up: list the {count} characters that this table discards face up")
        crown, first = g.crown, (position["draft"] or {}).get("first_pick")
        g.logging, g.crown = False, crown if first is None else first
        begin_draft(g, position)
        g.logging, g.crown = True, crown
        g.scalar["secrets"] = State().secrets
        g.now.slot = g.now.slots
        if actor is None:
            return
        player, keeps = self._players[actor], self._turn["decision"] != "discard_character"
        picks, pick = self._slots(actor, keeps=True), len(player["characters"]) - (not keeps)
        if pick not in range(len(picks)):
            raise ValueError(f"position.players[{actor}]: with these characters, it has no such choice to make")
        g.now.slot = slot = picks[pick] + (not keeps)  # A discard follows its pick.
        if not keeps and (g.now.slot_keeps[slot] or g.now.slot_seat[slot] != actor or slot == g.now.slots - 1):
            raise ValueError(f"position.turn.decision: seat {actor} has no discard to choose after this pick")
        if not (any(player["offered"][pick:]) or self._order or self._viewer not in (None, actor)):
            raise ValueError(f"position.players[{actor}]: it is to choose, so it needs the characters `offered` to it")
        g.actor, g.decision = actor, Decision.PICK if keeps else Decision.DISCARD_CHARACTER

    def _plan_unseen(self, each: int) -> None:
        """A draft that nobody saw: a slot for each character held, and for each that is face down."""
        g, now = self._g, self._g.now
        now.face_up = ranks_of(self._position["face_up"])
        counts = [len(player["characters"]) if self._viewer is None else each for player in self._players]
        seats = [seat for seat, count in enumerate(counts) for _ in range(count)]
        if len(seats) > (cards := (g.ranks & ~int(now.face_up)).bit_count()):
            raise ValueError(f"position.face_up: this leaves {cards} characters, but the players hold {len(seats)}")
        for slot, seat in enumerate(seats + [NOBODY] * (cards - len(seats))):
            now.slot_seat[slot], now.slot_keeps[slot] = seat, seat != NOBODY
        now.slot = now.slots = cards

    def _slots(self, seat: int, keeps: bool) -> list[int]:
        now = self._g.now
        steps = zip(range(now.slots), now.slot_seat, now.slot_keeps, strict=False)
        return [slot for slot, decider, kept in steps if (decider, kept) == (seat, keeps)]

    def _note_swap(self) -> None:
        if not (swap := self._turn["theater"]):
            return
        now, secrets, seats = self._g.now, self._g.secrets, (swap["owner"], swap["partner"])
        with located("position.turn.theater"):
            if None in seats or seats[0] == seats[1] or not all(self._slots(seat, True) for seat in seats):
                raise ValueError("it needs an `owner` and a `partner`: two seats that hold characters")
            if now.slot < now.slots:
                raise ValueError("the swap comes after the draft")
            if self._viewer in (None, *seats) and not (swap["given"] and swap["taken"]):
                raise ValueError("it needs the characters that the owner has `given` and `taken`")
        now.swapped, (now.swap_owner, now.swap_partner) = True, seats
        secrets.swap_given, secrets.swap_taken = rank_or_none(swap["given"]), rank_or_none(swap["taken"])

    def _note_player(self, seat: int, player: dict[str, Any]) -> None:
        g, secrets = self._g, self._g.secrets
        keeps, discards = self._slots(seat, True), self._slots(seat, False)
        secrets.characters[seat] = ranks_of(named(player["characters"]))
        for key, slots, end in (
            ("characters", keeps, g.now.slot),
            ("discarded", discards, g.now.slot),
            ("offered", keeps, g.now.slot + 1),
        ):
            if len(player[key]) > (most := sum(slot < end for slot in slots)):
                raise ValueError(f".{key}: by this point of the draft it has only {most}. {self._crown_hint()}")
        for slot, pack in zip(keeps, player["offered"], strict=False):
            if pack and len(set(pack)) != (size := self._pack_size(slot)):
                raise ValueError(
                    f".offered: that pack has {size} characters, not {len(set(pack))}. {self._crown_hint()}"
                )
            if shown := set(pack) & set(self._position["face_up"]):
                raise ValueError(f".offered: the {min(shown)} is face up, and so in no pack")
            secrets.slot_pack[slot] = ranks_of(pack)
        if self._viewer in (None, seat):  # A rival's characters are revealed, but not the order in which it took them.
            picks = zip(keeps, self._picks(seat, player["characters"]), strict=False)
            for slot, rank in (*picks, *zip(discards, map(rank_of, player["discarded"]), strict=False)):
                if rank and secrets.slot_pack[slot] and not secrets.slot_pack[slot] & bit(rank):
                    raise ValueError(".offered: give one pack for each pick, in order, with the character picked in it")
                secrets.slot_rank[slot] = rank

    def _picks(self, seat: int, characters: list[str]) -> list[int]:
        """The ranks that a seat picked, in order: what it holds, with the Theater's swap undone."""
        now, secrets = self._g.now, self._g.secrets
        picks = [rank_or_none(name) for name in characters]
        if now.swapped and seat in (now.swap_owner, now.swap_partner):
            got, lost = (secrets.swap_taken, secrets.swap_given)[:: 1 if seat == now.swap_owner else -1]
            if got not in picks and NO_RANK not in picks:
                raise ValueError("it does not hold the character that `turn.theater` gives it")
            picks = [int(lost) if rank == got else rank for rank in picks]
        if not now.drafted:
            return sorted(picks, key=lambda rank: (rank == NO_RANK, rank))
        place = {rank_of(name): slot for slot, name in enumerate(self._order)}
        return sorted(picks, key=lambda rank: place.get(rank, len(self._order)))

    def _note_face_down(self) -> None:
        """Like any memory, `draft.order` gives way where an edit of the position has overtaken it."""
        g, secrets = self._g, self._g.secrets
        ranks = dict(enumerate(map(rank_of, self._order))) | {0: self._face_down}
        if not g.now.drafted:
            self._face_down, free = NO_RANK, g.ranks & ~int(g.now.face_up) & ~ranks_of(holders(self._position))
            is_known = all(secrets.slot_rank[slot] for slot in range(g.now.slots) if g.now.slot_keeps[slot])
            ranks = dict(zip(self._slots(NOBODY, False), bits(free), strict=True)) if is_known else {}
        for slot in reversed(range(self._last_player_takes_face_down(), g.now.slot)):
            is_free = ranks.get(slot) not in (None, *secrets.slot_rank, *bits(g.now.face_up))
            if is_free and not g.now.slot_keeps[slot] and not secrets.slot_rank[slot]:
                secrets.slot_rank[slot] = ranks[slot]

    def _last_player_takes_face_down(self) -> bool:
        return bool((self._g.ranks & ~int(self._g.now.face_up)).bit_count() < self._g.now.slots)

    def _pack_size(self, slot: int) -> int:
        now = self._g.now
        cards = (self._g.ranks & ~int(now.face_up)).bit_count()
        return cards - slot + (self._last_player_takes_face_down() and slot >= now.slots - 2)

    def _crown_hint(self) -> str:
        return (
            f"Seat {self._g.now.slot_seat[1]} is taken to have picked first; if not, set `crown` or `draft.first_pick`"
        )

    def complete(self) -> None:
        """Sample the packs, picks and markers that are still open, to fit all that the round has shown."""
        g, world = self._g, State()
        knows_markers = g.actor if g.secrets.marking else NOBODY
        for attempt in range(_ATTEMPTS):
            try:
                loading.sample_secrets(g, knows_markers, world, attempt)
            except ValueError:
                raise ValueError(
                    "no draft fits this position: check `offered` and `face_up`, and that every character called "
                    "before the present one is named, if somebody holds it"
                ) from None
            if not self._last_player_takes_face_down() or self._face_down in (NO_RANK, world.secrets.slot_rank[0]):
                break
        g.scalar["secrets"] = world.secrets
