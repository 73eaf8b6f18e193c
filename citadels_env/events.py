"""Events in plain sentences, for everyone or for one seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES, TYPE_NAMES, title

# A field's name says what the event's subject is. Text in [brackets] needs the secrets, and `|` gives its stand-in.
_SENTENCES = {
    "deal": "{seat} is dealt {cards}[: {secrets}].",
    "round": "Round {amount} begins, and {seat} has the crown.",
    "face_up": "Discarded face up: {characters}.",
    "face_down": "A character is set aside face down[: {secrets}].",
    "pack": "{seat} looks at {amount} characters[: {secrets}].",
    "pick": "{seat} picks [the {secrets}|a character].",
    "discard_character": "{seat} discards [the {secrets}|a character] face down.",
    "theater": "{seat} uses the Theater to swap a character with {other}.",
    "theater_card": "{seat} receives [the {secrets}|a character].",
    "silence": "The {character} is called, and nobody answers.",
    "reveal": "{seat} reveals the {character}.",
    "gather_gold": "{seat} gathers {amount} gold.",
    "draw": "{seat} draws {cards}[: {secrets}].",
    "keep": "{seat} keeps {cards}[: {secrets}].",
    "gain_cards": "{seat} gains {cards}[: {secrets}].",
    "income_gold": "{seat} takes {amount} gold as income.",
    "gain_gold": "{seat} gains {amount} gold.",
    "pay": "{seat} pays {amount} gold.",
    "give_gold": "{seat} gives {other} {amount} gold.",
    "take_gold": "{seat} takes {amount} gold from {other}.",
    "discard": "{seat} discards {cards}[: {secrets}].",
    "give_cards": "{seat} gives {other} {cards}[: {secrets}].",
    "take_card": "{seat} takes a card from {other}[: {secrets}].",
    "see_hand": "{seat} sees the hand of {other}[: {secrets}].",
    "build": "{seat} builds the {district} for {amount} gold.",
    "tax": "{seat} pays {amount} gold in tax.",
    "complete": "{seat} has completed a city.",
    "crown": "{seat} gets the crown.",
    "kill": "{seat} kills the {character}.",
    "bewitch": "{seat} bewitches the {character}.",
    "resume": "{seat} takes over the turn of the {character}.",
    "warrants": "{seat} puts warrants on: {characters}[; the one on the {secrets} is signed].",
    "confiscate": "{seat} confiscates the {district} from {other}, who gets {amount} gold back.",
    "rob": "{seat} plans to rob the {character}.",
    "loot": "{seat} robs {other} of {amount} gold.",
    "spy": "{seat} spies on {other} for {type} districts, and finds {amount}.",
    "threats": "{seat} threatens: {characters}[; the threat to the {secrets} is real].",
    "bribe": "{seat} bribes {other} with {amount} gold.",
    "refuse": "{seat} refuses to bribe {other}.",
    "real_threat": "{seat} shows that the threat is real, and takes {amount} gold from {other}.",
    "decoy_threat": "{seat} shows that the threat to {other} was empty.",
    "decline": "{seat}, the {character}, leaves the marker face down.",
    "swap_hands": "{seat} swaps hands with {other}.",
    "shuffle": "{seat} shuffles {cards} into the deck.",
    "return_to_top": "{seat} shuffles {cards} and puts them on top of the deck.",
    "destroy": "{seat} destroys the {coin}{district} of {other}.",
    "sacrifice": "{seat} destroys their own {coin}{district}.",
    "seize": "{seat} takes the {coin}{district} from {other}.",
    "hand_over": "{seat} hands the {coin}{district} over to {other}.",
    "beautify": "{seat} beautifies the {district}.",
    "collect_tax": "{seat} collects {amount} gold from the tax pot.",
    "refund": "{seat} gets back the {amount} gold paid for building.",
    "use_district": "{seat} uses the {district}.",
    "tuck": "{seat} tucks a card under the Museum[: {secrets}].",
    "show_vault": "{seat} shows the Secret Vault.",
    "score": "{seat} scores {amount} points.",
    "win": "{seat} wins.",
}
SUBJECT_NAMES = {
    kind: names
    for field, names in (("{character}", CHARACTER_NAMES), ("{district}", DISTRICT_NAMES), ("{type}", TYPE_NAMES))
    for kind, sentence in _SENTENCES.items()
    if field in sentence
}


@dataclass(frozen=True)
class Event:
    """One thing that happened. `str(event)` is a sentence."""

    kind: str
    seat: int | None = None
    other: int | None = None
    subject: str | None = None
    """The character, district or type that the event is about."""
    amount: int = 0
    characters: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()
    """Cards that not everybody saw. Empty in the log of a seat that did not."""
    audience: tuple[int, ...] = ()
    """The seats that saw the secrets. A seat's own log lists only that seat."""

    def __post_init__(self) -> None:
        if self.kind not in _SENTENCES:
            raise ValueError(f"unknown kind of event {self.kind!r}")

    def __str__(self) -> str:
        return self.sentence()

    @property
    def is_told(self) -> bool:
        """False for a payment of no gold, which stays in the log but gets no line where a game is told."""
        return self.kind != "pay" or self.amount > 0

    def sentence(self, names: Sequence[str] | None = None) -> str:
        """The event in words, with these names for the seats."""
        before, _, rest = _SENTENCES[self.kind].partition("[")
        optional, _, after = rest.partition("]")
        shown, _, hidden = optional.partition("|")
        seat, other = (names[s] if names and s is not None else f"Player {s}" for s in (self.seat, self.other))
        return (before + (shown if self.secrets else hidden) + after).format(
            seat=seat,
            other=other,
            amount=self.amount,
            cards="1 card" if self.amount == 1 else f"{self.amount} cards",
            coin="beautified " if self.amount else "",
            character=title(self.subject or ""),
            district=title(self.subject or ""),
            type=self.subject,
            characters=", ".join(map(title, self.characters)),
            secrets=", ".join(map(title, self.secrets)),
        )

    def seen_by(self, seat: int | None) -> "Event":
        """This event as one seat saw it, or as a spectator did for None."""
        if seat is not None and seat in self.audience:
            return replace(self, audience=(seat,))
        return replace(self, secrets=(), audience=())

    def as_dict(self) -> dict[str, Any]:
        """Plain data, without the fields that are empty."""
        plain = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return {key: value for key, value in plain.items() if value not in (None, [])}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Event":
        fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in plain.items()}
        return cls(**fields)
