"""The options of a game, checked once and turned into the engine's `Setup`."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from typing import Any

from citadels_env.catalogue.presets import PRESETS, RULE_SETS, SWITCHES, VARIANTS
from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES, known_keys, lookup, name_list, whole_number
from citadels_env.common.overrides import laid_over
from citadels_env.compiling import mix
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import BASICS, FIRST_RANK, LAST_RANK, RANK, UNIQUES_IN_PLAY, mask_of
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.state import NOBODY
from citadels_env.house_rules import NumbersInForce, checked_house_rules, numbers_for
from citadels_env.idle_rules import idle_house_rules, idle_switches

ENV_VERSION = 0
"""Raised whenever rules, action numbers, observations, rewards or seeded deals change. It is the 0 of `citadels_v0`."""

RANDOM = "random"
MIN_SEATS = 2
MAX_ROUNDS = 10_000
SEED_LIMIT = 2**63
UNIQUE_NAMES = DISTRICT_NAMES[BASICS:]

_NOT_GIVEN: Any = object()
_DEFAULTS = {"players": 4, "cast": "first_game", "uniques": None, "rank9": None, "crown": None}
_DEFAULTS |= {"rules": "official", "max_rounds": 100}
_WHOLE_CAST = LAST_RANK - 1
_BARRED = {"emperor": ((2,), "king"), "queen": ((3, 4), "artist")}  # at these table sizes; a preset's stand-in (R31)


def rank_of(character: str) -> int:
    return int(RANK[CHARACTER_NAMES.index(character)])


def check_seed(seed: int | None) -> int:
    """A seed that the engine can hold: this one, or a fresh one for None."""
    if seed is None:
        return secrets.randbelow(SEED_LIMIT)
    seed = whole_number(seed, "seed", 0)
    while seed >= SEED_LIMIT:  # Fold a wide seed, such as a SeedSequence's entropy.
        high, low = divmod(seed, SEED_LIMIT)
        seed = high ^ mix(low)
    return seed


@dataclass(frozen=True)
class GameOptions:
    """Everything that fixes a game, apart from its seed. Names are stored in their standard spelling.

    A rule that would do nothing is refused, except among options that are all spelt out, as `as_dict` stores them.
    """

    players: int = _NOT_GIVEN
    """4 by default."""
    cast: Any = _NOT_GIVEN
    """A preset's name ("first_game" by default), "random", or one character for each rank."""
    uniques: Any = _NOT_GIVEN
    """None for the preset's (else `first_game`'s), a preset's name, "random", or 14 unique districts."""
    rank9: bool | None = _NOT_GIVEN
    """None uses rank 9 only where the rules require it."""
    crown: int | None = _NOT_GIVEN
    """The seat that starts with the crown; None for a random one."""
    rules: Any = _NOT_GIVEN
    """A rule set's name ("official" by default), or a mapping of switches to True or False.

    Stored as the name, or the switches that are on.
    """
    max_rounds: int = _NOT_GIVEN
    """100 by default."""
    house_rules: Any = None
    """Changes to the printed numbers, as docs/rules.md lists them. Stored as a read-only mapping, or None."""
    variant: str | None = field(default=None, compare=False)
    """A named set of the options above: "tiny" or "mini". Those that are given too are laid over it."""

    def __post_init__(self) -> None:
        def store(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        is_stored = all(getattr(self, name) is not _NOT_GIVEN for name in _DEFAULTS)
        if self.variant is not None:
            store("variant", lookup(self.variant, VARIANTS, "variant"))
            for name, value in _under_variant(self, VARIANTS[str(self.variant)]).items():
                store(name, value)
        for name, default in _DEFAULTS.items():
            if getattr(self, name) is _NOT_GIVEN:
                store(name, default)
        store("players", whole_number(self.players, "players", MIN_SEATS, MAX_SEATS))
        store("max_rounds", whole_number(self.max_rounds, "max_rounds", 1, MAX_ROUNDS))
        if self.crown is not None:
            store("crown", whole_number(self.crown, "crown (a seat)", 0, self.players - 1))
        if self.rank9 is not None and not isinstance(self.rank9, bool):
            raise ValueError(f"rank9 must be True, False or None, not {self.rank9!r}")
        store("rules", _checked_rules(self.rules))
        store("house_rules", checked_house_rules(self.house_rules))
        store("cast", _checked_cast(self.cast, (self.house_rules or {}).get("cast_size", _WHOLE_CAST)))
        store("uniques", _checked_uniques(self.uniques))
        _check_markers(self.characters)
        if not is_stored:
            self.refuse_idle_rules()

    @classmethod
    def of(cls, options: "GameOptions | Mapping[str, Any]") -> "GameOptions":
        """Options from keywords, with a clear error for an unknown one."""
        if isinstance(options, GameOptions):
            return options
        if all(value is None or type(value) in (int, str, bool) for value in options.values()):
            return _from_simple_keywords(**options)
        return cls(**known_keys(options, OPTION_NAMES, "game option"))

    @classmethod
    def stored(cls, options: Mapping[str, Any]) -> "GameOptions":
        """As `of`, for what a game was played with or a network trained on: there, a rule may be idle."""
        given = {name: value for name, value in options.items() if value is not None}
        return cls.of(cls.of({"variant": given.get("variant")}).as_dict() | given)

    def refuse_idle_rules(self) -> None:
        """A named rule set holds for any cast. So do the switches of a variant."""
        for complaint in idle_house_rules(self.house_rules or {}, self.numbers, self.characters, self.fixed_uniques):
            raise ValueError(complaint)
        own = VARIANTS[self.variant]["rules"] if self.variant else {}
        if not isinstance(self.rules, str) and set(self.rules) != set(own):
            for complaint in idle_switches(self.rules, self.characters):
                raise ValueError(complaint)

    def as_dict(self) -> dict[str, Any]:
        """Plain keywords that give these options again. `house_rules` and `variant` are among them only if set."""
        plain = {name: getattr(self, name) for name in OPTION_NAMES}
        if not isinstance(self.rules, str):
            plain["rules"] = dict.fromkeys(self.rules, True)
        if house_rules := plain.pop("house_rules"):
            plain["house_rules"] = house_rules.as_dict()
        if variant := plain.pop("variant"):
            plain["variant"] = variant
        return {name: list(value) if isinstance(value, tuple) else value for name, value in plain.items()}

    @property
    def is_variant(self) -> bool:
        """Whether this is its `variant` as it stands, with nothing laid over it."""
        return self.variant is not None and self == GameOptions(variant=self.variant)

    @property
    def switches(self) -> tuple[str, ...]:
        """The switches that are on."""
        return RULE_SETS[self.rules] if isinstance(self.rules, str) else self.rules

    @cached_property
    def uses_rank9(self) -> bool:
        if self.numbers.cast_size < _WHOLE_CAST:
            if self.rank9:
                raise ValueError(f"rank9=True contradicts a cast of {self.numbers.cast_size} characters")
            return False
        listed = not isinstance(self.cast, str)
        required = self.players == MAX_SEATS or (self.players == 3 and self.numbers.characters_each == 2)
        by_default = required or (self.players > MIN_SEATS and "always_use_rank9" in self.switches)
        used = len(self.cast) == LAST_RANK if listed else by_default if self.rank9 is None else self.rank9
        if required and not used:
            raise ValueError(f"{self.players} players need a rank 9 character: {_choices(LAST_RANK, self.players)}")
        if used and self.players == MIN_SEATS:
            raise ValueError("2 players never use a rank 9 character: the cast is ranks 1 to 8")
        if self.rank9 not in (None, used):
            raise ValueError(f"rank9={self.rank9} contradicts a cast of {len(self.cast)} characters")
        return used

    @cached_property
    def characters(self) -> tuple[str, ...]:
        """The cast by rank. For a random cast, every character that it can be drawn from."""
        last_rank = LAST_RANK if self.uses_rank9 else self.numbers.cast_size
        if self.cast == RANDOM:
            names = [name for name in CHARACTER_NAMES if not _is_barred(name, self.players)]
        elif isinstance(self.cast, str):
            preset = PRESETS[self.cast].characters
            names = [_BARRED[name][1] if _is_barred(name, self.players) else name for name in preset]
        else:
            names, last_rank = self.cast, LAST_RANK
        for name in names:
            if _is_barred(name, self.players):
                others = _choices(rank_of(name), self.players)
                raise ValueError(f"the {name} cannot be in a cast for {self.players} players; use one of: {others}")
        return tuple(name for name in names if rank_of(name) <= last_rank)

    @cached_property
    def fixed_uniques(self) -> tuple[str, ...]:
        """The 14 uniques, or nothing if they are random."""
        if self.uniques == RANDOM:
            return ()
        if isinstance(self.uniques, tuple):
            return self.uniques
        return PRESETS[self.uniques or (self.cast if self.cast in PRESETS else "first_game")].uniques

    @cached_property
    def numbers(self) -> NumbersInForce:
        """Every number in force: the printed ones, as the house rules change them."""
        return numbers_for(self.house_rules, self.players, self.fixed_uniques)

    @cached_property
    def setup(self) -> Setup:
        setup = Setup()
        setup.players, setup.max_rounds = self.players, self.max_rounds
        setup.crown = NOBODY if self.crown is None else self.crown
        setup.switches = mask_of(map(SWITCHES.index, self.switches))
        setup.characters = mask_of(map(CHARACTER_NAMES.index, self.characters))
        setup.uniques = mask_of(map(DISTRICT_NAMES.index, self.fixed_uniques))
        setup.numbers = self.numbers.record.scalar
        return setup


OPTION_NAMES = tuple(option.name for option in fields(GameOptions))


@lru_cache(maxsize=256, typed=True)
def _from_simple_keywords(**options: Any) -> GameOptions:
    return GameOptions(**known_keys(options, OPTION_NAMES, "game option"))


def _under_variant(given: GameOptions, variant: Mapping[str, Any]) -> dict[str, Any]:
    """What a variant sets, among the options that were left out or are None. House rules add to its own."""
    options = {name: value for name, value in variant.items() if getattr(given, name) in (None, _NOT_GIVEN)}
    if "players" not in options and given.players != variant["players"]:
        raise ValueError(
            f"the variant {given.variant} is for {variant['players']} players, not {given.players!r}: "
            "leave `players` out, and any `cast` that is meant for another table"
        )
    return options | {"house_rules": laid_over(variant["house_rules"], checked_house_rules(given.house_rules) or {})}


def _is_barred(character: str, players: int) -> bool:
    return character in _BARRED and players in _BARRED[character][0]


def _choices(rank: int, players: int = MAX_SEATS) -> str:
    return ", ".join(name for name in CHARACTER_NAMES if rank_of(name) == rank and not _is_barred(name, players))


def _checked_rules(rules: Any) -> str | tuple[str, ...]:
    if isinstance(rules, str):
        return lookup(rules, RULE_SETS, "rule set")
    if isinstance(rules, tuple):
        rules = dict.fromkeys(rules, True)
    switches = known_keys(rules, SWITCHES, "switch")
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise ValueError(f"the switch {name} must be True or False, not {value!r}")
    return tuple(name for name in SWITCHES if switches.get(name))


def _checked_cast(cast: Any, size: int) -> str | tuple[str, ...]:
    if isinstance(cast, str):
        return lookup(cast, (*PRESETS, RANDOM), "cast")
    names = sorted(name_list(cast, CHARACTER_NAMES, "character"), key=rank_of)
    for rank in range(FIRST_RANK, LAST_RANK + 1):
        of_rank = [name for name in names if rank_of(name) == rank]
        if len(of_rank) > 1:
            raise ValueError(f"a cast has one character of each rank, but rank {rank} has {' and '.join(of_rank)}")
        if not of_rank and rank != LAST_RANK and size == _WHOLE_CAST:
            raise ValueError(f"the cast has no character of rank {rank}; add one of: {_choices(rank)}")
    if size < _WHOLE_CAST and (len(names) != size or rank_of(names[-1]) == LAST_RANK):
        raise ValueError(f"under the house rule cast_size, the cast lists {size} characters, none of them of rank 9")
    return tuple(names)


def _check_markers(characters: tuple[str, ...]) -> None:
    """A smaller cast must leave the Magistrate and the Blackmailer a character for each marker."""
    ranks = set(map(rank_of, characters))
    may_lose_one = not {"assassin", "witch"}.isdisjoint(characters)
    if "magistrate" in characters and len(ranks) < 4:
        raise ValueError("the magistrate places three warrants, so he needs a cast of at least 4")
    if "blackmailer" in characters and len(ranks - {1, 2}) < 2 + may_lose_one:
        raise ValueError(f"the blackmailer needs {2 + may_lose_one} characters of a higher rank in this cast")


def _checked_uniques(uniques: Any) -> str | tuple[str, ...] | None:
    if uniques is None:
        return None
    if isinstance(uniques, str):
        return lookup(uniques, (*PRESETS, RANDOM), "set of uniques")
    names = name_list(uniques, UNIQUE_NAMES, "unique district")
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise ValueError(f"there is one copy of each unique district, but the list repeats {', '.join(repeated)}")
    if len(names) != UNIQUES_IN_PLAY:
        raise ValueError(f"a game has {UNIQUES_IN_PLAY} unique districts, not {len(names)}")
    return tuple(sorted(names, key=DISTRICT_NAMES.index))
