"""What a request may say, and what the form for a new table offers."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from citadels_env import Game, GameOptions
from citadels_env.catalogue.cards import DISTRICTS
from citadels_env.catalogue.presets import PRESETS, RULE_SETS
from citadels_env.house_rules import DISTRICT_LIMITS, RULES
from citadels_env.options import MIN_SEATS
from citadels_experiments.play.display.guide import card_data
from citadels_experiments.play.display.words import MAX_NAME
from citadels_experiments.play.web.bots import OfferedBots

MAX_SEATS = 8

Word = Annotated[str, Field(max_length=100)]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Place(Form):
    """A bot on offer, or else a person."""

    bot: Word | None = None
    name: Annotated[str, Field(max_length=MAX_NAME)] = ""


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

    def game(self, seed: int | None) -> Game:
        return Game(seed, players=len(self.seats), **self.model_dump(exclude={"seats"}))


class DecisionForm(Form):
    """`ticket` names the decision that the sender saw, and `log` is how many lines of the log it has."""

    ticket: int
    log: Annotated[int, Field(ge=0)] = 0


class MoveForm(DecisionForm):
    action: Word


def offer(roster: OfferedBots) -> dict[str, Any]:
    sizes, printed = range(MIN_SEATS, MAX_SEATS + 1), GameOptions().numbers
    rank9 = {size: _rank9(size) for size in sizes}
    numbers = {key: {"label": rule.meaning, "printed": rule.printed} for key, rule in RULES.items()}
    numbers["city_size"]["printed"] = "7, or 8 for 2 or 3"
    return {
        "bots": [{"name": bot.name, "about": bot.about} for bot in roster.opponents.values()],
        "default_bot": roster.default.name,
        "max_name": MAX_NAME,
        "cards": card_data(GameOptions()),
        "rank9": rank9,
        "casts": {
            cast: {size: GameOptions(size, cast, rank9=rank9[size] is not False).characters for size in sizes}
            for cast in PRESETS
        },
        "rule_sets": list(RULE_SETS),
        "numbers": {key: numbers[key] | {"low": rule.least, "high": rule.most} for key, rule in RULES.items()},
        "districts": {
            name: {
                key: {"printed": "its cost" if key == "points" else getattr(printed, key)[name], "low": 0, "high": most}
                for key, most in DISTRICT_LIMITS.items()
            }
            for name in sorted(DISTRICTS)
        },
    }


def _rank9(players: int) -> bool | None:
    """Whether a table of this size has a rank 9 character, or None if it may choose."""
    return False if players == MIN_SEATS else GameOptions(players).uses_rank9 or None
