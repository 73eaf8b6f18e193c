"""The constant part of a prompt: the rules in brief, as they hold in one game, and that game's cards."""

from collections.abc import Iterator
from functools import lru_cache

from citadels_env.catalogue.cards import cards_for
from citadels_env.options import UNIQUE_NAMES, GameOptions

_RULES = """\
You are playing the card game Citadels, with {players} players. You win by having the most points at the end.

# Rules
Each player starts with {numbers.starting_gold} gold and {numbers.starting_cards} district cards, and builds a city. \
Hands are secret. Gold and cities are public.
A round begins with a draft. Some characters are set aside, and the others are passed on from the player with the \
crown. {draft} Who holds a character is secret until it is called, and all go back after the round.
The characters are then called by rank, lowest first. The holder reveals the character and takes a turn:
1. Gather once: {numbers.gather_gold} gold, or draw {numbers.gather_cards} cards and keep 1.
2. After gathering you may build 1 district from your hand by paying its cost. A city cannot have two of one name.
3. At any point you may take the character's income, use its ability and use your districts, each once. \
What you leave unused is lost when you end the turn.
The game ends after the round in which a city reaches {numbers.city_size} districts, or after round {max_rounds}.
A district scores its cost, unless its points are given below. A city with all five types (noble, religious, trade, \
military, unique) scores {numbers.types_bonus} more. The first completed city scores {numbers.first_bonus} more, and \
each later one {numbers.completion_bonus}. A tie goes to the highest rank revealed in the last round."""

_DRAFTS = {
    2: "Each player picks two, one at a time, and has a turn with each. After the first pick, each pick is followed by "
    "discarding a character face down.",
    3: "Each player picks two, one at a time, and has a turn with each.",
}

SWITCH_TEXTS = {
    "always_use_rank9": "Tables of 4 to 7 players may have a rank 9 character.",
    "threat_before_gather": "A threat is answered before gathering, not after.",
    "threat_always_revealed": "Refusing a bribe always turns the threat over.",
    "confiscation_automatic": "The Magistrate always confiscates when he can.",
    "cardinal_income_gold": "The Cardinal's income is gold, not cards.",
    "bonuses_at_turn_start": "The Merchant's extra gold and the Architect's extra cards come by themselves.",
    "scholar_returns_to_top": "The cards that the Scholar does not keep go on top of the deck.",
    "warlord_own_full_cost": "The Warlord pays the full cost to destroy a district of his own.",
    "killed_rank4_stays_hidden": "A killed rank 4 character stays hidden, and the crown does not move.",
    "warlord_opponents_only": "The Warlord cannot destroy a district of his own.",
    "trade_ignores_build_limit": "Trade districts use none of anyone's building limit.",
}


@lru_cache(maxsize=64)
def describe_rules(options: GameOptions, cast: tuple[str, ...], uniques: tuple[str, ...]) -> str:
    draft = _DRAFTS[options.players] if options.numbers.characters_each == 2 else "Each player picks one."
    rules = _RULES.format(players=options.players, numbers=options.numbers, max_rounds=options.max_rounds, draft=draft)
    return "\n".join([rules, *_cards(options, cast, uniques), *_variants(options)])


def _cards(options: GameOptions, cast: tuple[str, ...], uniques: tuple[str, ...]) -> Iterator[str]:
    cards, numbers = cards_for(options), options.numbers

    def district(name: str) -> str:
        return f"{name} ({cards[name].label()})"

    yield "\n# Characters, by rank"
    yield from (f"{cards[name].number} {name}: {cards[name].text}" for name in cast)
    yield "\n# Districts, as name (type cost)"
    basics = {name: copies for name, copies in numbers.copies.items() if copies and name not in UNIQUE_NAMES}
    yield f"In the deck: {', '.join(f'{district(name)} x{copies}' for name, copies in basics.items())}."
    if present := [name for name in uniques if numbers.copies[name]]:
        yield "There is one of each unique district. Most work only once they are in your city:"
        yield from (f"{district(name)}: {cards[name].text}" for name in present)


def _variants(options: GameOptions) -> Iterator[str]:
    if options.switches:
        yield "\n# Variants, which override the above"
        yield from (SWITCH_TEXTS[switch] for switch in options.switches)
