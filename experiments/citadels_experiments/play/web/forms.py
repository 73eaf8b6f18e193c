"""What a request may say."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from citadels_env import GameOptions
from citadels_env.catalogue.cards import CARDS
from citadels_env.house_rules import RULES
from citadels_env.options import MIN_SEATS
from citadels_experiments.errors import UserError
from citadels_experiments.play.display.words import MAX_NAME

MAX_SEATS = 8
_BOT_NAMES = ("Aldous", "Berit", "Corin", "Dagny", "Emeric", "Freya", "Gawain", "Hedda")
_NAMELESS = ("Traveller", "Pilgrim", "Minstrel", "Ranger", "Squire", "Jester", "Knight", "Novice")

Name = Annotated[str, Field(max_length=MAX_NAME)]
Word = Annotated[str, Field(max_length=100)]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Place(Form):
    """A bot on offer, or else a person."""

    bot: Word | None = None
    name: Name = ""


class NewTable(Form):
    """There is no seed: whoever chose it would know every card."""

    seats: Annotated[list[Place], Field(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    cast: Word | list[Word] = "first_game"
    uniques: Word | list[Word] | None = None
    rank9: bool | None = None
    rules: Word = "official"
    house_rules: dict[Word, Any] = {}

    @model_validator(mode="after")
    def _seats_a_person(self) -> Self:
        if all(place.bot is not None for place in self.seats):
            raise ValueError("a table needs at least one person")
        return self

    def options(self) -> GameOptions:
        try:
            return GameOptions(players=len(self.seats), **self.model_dump(exclude={"seats"}))
        except ValueError as error:
            raise UserError(_in_players_words(str(error))) from None

    def names(self) -> list[str]:
        """A seat without a name gets one, if possible with an initial that nobody else has."""
        given = [place.name.strip() for place in self.seats]
        initials = {name[0].upper() for name in given if name}
        bots, people = (iter(sorted(names, key=lambda name: name[0] in initials)) for names in (_BOT_NAMES, _NAMELESS))
        return [name or next(bots if place.bot else people) for name, place in zip(given, self.seats, strict=True)]


class DecisionForm(Form):
    """`ticket` names the decision that the sender saw, and `log` is how many lines of the log it has."""

    ticket: int
    log: Annotated[int, Field(ge=0)] = 0


class MoveForm(DecisionForm):
    action: Word


class FriendForm(Form):
    seat: int


class JoinForm(Form):
    name: Name = ""


def _in_players_words(message: str) -> str:
    """A message about game options, with what the lobby calls things in place of their keys."""
    message = re.sub(r"^house_rules(\.districts)?: ", "", message).replace("uniques='random'", "a random choice")
    message = re.sub(r"house_rules\.districts\.(\w+)\.(\w+)", lambda key: f"the {key[2]} of the {key[1]}", message)
    message = re.sub(r"house_rules\.(\w+)", lambda key: RULES[key[1]].meaning if key[1] in RULES else key[1], message)
    message = re.sub(r"Set `uniques`.*", "Choose other unique districts, or leave it as printed", message)
    return re.sub(r"'\w+'|\w+", lambda word: _spelt_out(word[0]), message)


def _spelt_out(word: str) -> str:
    return CARDS[word].title if word in CARDS else word if word.startswith("'") else word.replace("_", " ")
