"""One game as one record. `Table` is what everybody can see, and `State` adds the secrets."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Record, array_of, field
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import RANKS
from citadels_env.engine.chance import Stream
from citadels_env.engine.numbers import MAX_CARDS, Numbers
from citadels_env.engine.piles import Pile

NOBODY = MAX_SEATS
EVERYONE = (1 << MAX_SEATS) - 1

# `State.piles` holds each seat's hand, and then:
LOOSE = MAX_SEATS  # cards drawn and not yet kept, or on their way under the deck
TUCKED = MAX_SEATS + 1  # cards under the Museum
PILES = MAX_SEATS + 2
IN_DECK = PILES  # a place in `State.known` only, as the deck is ordered

DECK_SLOTS = MAX_CARDS + 1  # a power of two: the deck is a ring
DRAFT_SLOTS = MAX_SEATS + 2  # a face-down card, the picks and the leftover
MAX_LEGAL = 76  # ample: a game has 31 different districts, and a city offers each basic one at most twice
SHORT_MENU = 8  # Most menus are no longer. Hot loops always take this many, so that their end is predictable.
MAX_EVENTS = 32  # in one step; the most is a last turn's end, nine silent ranks and eight scores


class Turn(Record):
    """The turn under way."""

    seat: int = field(np.int8)
    character: int = field(np.int8)  # the one acting: a Witch who resumes acts as her victim's
    resumed: bool = field(np.bool_)  # the Witch has taken over this turn
    gathered: bool = field(np.bool_)
    took_income: bool = field(np.bool_)
    ability_uses: int = field(np.int8)
    builds: int = field(np.int8)  # those that count against the limit
    has_paid: bool = field(np.bool_)  # for a build, which was the Magistrate's one chance
    gold_spent: int = field(np.int16)  # on builds that stood
    districts_used: int = field(np.int64)  # bits: once-a-turn districts


class Pending(Record):
    """The public choices made so far in a move of several steps."""

    seat: int = field(np.int8)  # the other player involved, or NOBODY
    district: int = field(np.int8)  # the one being built, which has left the hand; or NO_DISTRICT
    builder: int = field(np.int8)  # whose city it will enter
    price: int = field(np.int8)  # gold still to pay for it, or paid
    target: int = field(np.int8)  # the district that the Diplomat wants, or NO_DISTRICT
    target_beautified: bool = field(np.bool_)
    left: int = field(np.int8)  # choices still to make: markers, resources, or cards for a lender
    gold: int = field(np.int8)  # the Abbot's income declared as gold
    cards: int = field(np.int8)  # and as cards
    seats: int = field(np.int16)  # bits: whom the Seer still owes a card


class Round(Record):
    """Public facts that lapse when the round ends. Sets of ranks and of seats are bits; a zero means none."""

    face_up: int = field(np.int16)
    drafted: bool = field(np.bool_)  # false in a position loaded after its draft, where nobody saw a pack
    slot: int = field(np.int8)  # the draft's next step
    slots: int = field(np.int8)
    slot_seat: list[int] = field(np.int8, DRAFT_SLOTS)  # who decides each step; NOBODY for a random card
    slot_keeps: list[bool] = field(np.int8, DRAFT_SLOTS)  # whether that card is kept, or goes face down
    swapped: bool = field(np.bool_)  # the Theater's owner exchanged characters
    swap_owner: int = field(np.int8)
    swap_partner: int = field(np.int8)
    called: int = field(np.int8)  # the last rank called
    revealed: list[int] = field(np.int16, MAX_SEATS)  # ranks
    killed: int = field(np.int8)
    bewitched: int = field(np.int8)
    witch_seat: int = field(np.int8)
    robbed: int = field(np.int8)
    thief_seat: int = field(np.int8)
    warrants: int = field(np.int16)  # ranks
    possibly_signed: int = field(np.int16)  # the warrants that the table cannot rule out
    magistrate_seat: int = field(np.int8)
    threats: int = field(np.int16)  # ranks, until each is settled
    possibly_real: int = field(np.int16)  # the threats, settled or not, that the table cannot rule out
    blackmailer_seat: int = field(np.int8)
    protected: int = field(np.int16)  # seats with the Bishop's immunity


class Secrets(Record):
    """Hidden facts that lapse when the round ends."""

    pack: int = field(np.int16)  # ranks still to be drafted
    slot_pack: list[int] = field(np.int16, DRAFT_SLOTS)  # the ranks on offer at each step
    slot_rank: list[int] = field(np.int8, DRAFT_SLOTS)  # and the one that left
    characters: list[int] = field(np.int16, MAX_SEATS)  # ranks held
    swap_given: int = field(np.int8)  # the rank that the Theater's owner gave
    swap_taken: int = field(np.int8)
    signed_warrant: int = field(np.int8)
    real_threat: int = field(np.int8)
    marking: int = field(np.int16)  # ranks chosen for markers not yet placed


class EventRecord(Record):
    kind: int = field(np.int8)
    seat: int = field(np.int8)
    other: int = field(np.int8)
    subject: int = field(np.int8)  # a character, district or type, as the kind has it
    amount: int = field(np.int32)
    ranks: int = field(np.int16)
    audience: int = field(np.int16)  # bits: the seats that see the two fields below
    secret_ranks: int = field(np.int16)
    secret_cards: Pile = field(Pile)


class Table(Record):
    """Everything public. Nothing secret may be added here, since every view starts as a copy of it."""

    numbers: Numbers = field(Numbers)
    players: int = field(np.int8)
    decision: int = field(np.int8)
    actor: int = field(np.int8)  # the seat deciding, which need not be the seat whose turn it is
    step: int = field(np.int8)
    cast: list[int] = field(np.int8, RANKS)  # [rank] the character, or NO_CHARACTER
    ranks: int = field(np.int16)  # bits: the ranks in the cast
    switches: int = field(np.int16)
    max_rounds: int = field(np.int16)
    round_number: int = field(np.int16)
    crown: int = field(np.int8)
    first_crown: int = field(np.int8)
    deck_size: int = field(np.int8)
    first_completed: int = field(np.int8)  # a seat, or NOBODY
    completed: int = field(np.int16)  # bits: seats
    tax_pot: int = field(np.int32)
    gold: list[int] = field(np.int32, MAX_SEATS)
    uniques: int = field(np.int64)  # bits: the 14 in this game
    turn: Turn = field(Turn)
    pending: Pending = field(Pending)
    now: Round = field(Round)
    city: list[Pile] = field(Pile, MAX_SEATS)
    beautified: list[Pile] = field(Pile, MAX_SEATS)  # the part of each city that carries a coin
    winner: int = field(np.int8)  # NOBODY until the end
    score: list[int] = field(np.int32, MAX_SEATS)  # final
    place: list[int] = field(np.int8, MAX_SEATS)  # final; the winner's is 0


class Tally(Record):
    """Counts over the whole game, for statistics."""

    steps: int = field(np.int32)
    forced_steps: int = field(np.int32)  # those with only one legal action
    picks: Any = field(np.int16, MAX_SEATS, RANKS)
    builds: list[int] = field(np.int16, MAX_SEATS)
    built: list[int] = field(np.int64, MAX_SEATS)  # bits: districts


class State(Table):
    """A whole game. A view is one of these too, with all that its seat may not know left at zero."""

    legal_count: int = field(np.int8)
    logging: bool = field(np.bool_)
    event_count: int = field(np.int8)
    deck_top: int = field(np.int8)
    legal: list[int] = field(np.int16, MAX_LEGAL)  # the actor's actions, ascending
    secrets: Secrets = field(Secrets)
    seed: int = field(np.int64)
    draft_rng: Stream = field(Stream)
    rng: Stream = field(Stream)  # for card effects
    chosen: Pile = field(Pile)  # cards that the actor has set aside in this move; still counted where they were
    piles: list[Pile] = field(Pile, PILES)  # only the sizes are public
    deck: list[int] = field(np.int8, DECK_SLOTS)
    deck_joined: list[bool] = field(np.int8, DECK_SLOTS)  # shuffled together with the card above (public)
    deck_known_to: list[int] = field(np.int16, DECK_SLOTS)  # bits: seats sure of this card being in its batch
    known: Any = field(Pile, MAX_SEATS, PILES + 1)  # [seat, pile] the cards that the seat is sure are there
    tally: Tally = field(Tally)
    events: list[EventRecord] = field(EventRecord, MAX_EVENTS)  # those of the last step, when logging


States = Annotated[Any, array_of(State)]

RARELY_READ_BYTES = Numbers.offset("cost")  # at the start of a game
PUBLIC_BYTES = State.offset("legal_count")
GAME_BYTES = State.offset("events")  # enough to copy when nothing is logged
