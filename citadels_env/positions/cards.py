"""Laying out a position's district cards, and what each seat remembers of them."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.common.piles import fill_pile, pile_names
from citadels_env.engine.state import IN_DECK, LOOSE, TUCKED, State
from citadels_env.positions.schema import UNKNOWN, Position, located, named, turn_of


def _drawn(position: Position) -> list[str]:
    """`turn.loose` may list the district that is being built, which is in no pile."""
    turn = turn_of(position)
    drawn = list(turn["loose"])
    if turn["pending"]["building"] in drawn:
        drawn.remove(turn["pending"]["building"])
    return drawn


def listed_cards(position: Position) -> list[str]:
    """Every card that the position puts somewhere, the unknown ones too."""
    held = [card for player in position["players"] for pile in ("hand", "city", "museum") for card in player[pile]]
    return [*_drawn(position), *filter(None, [turn_of(position)["pending"]["building"]]), *position["deck"], *held]


def place_cards(g: State, position: Position, is_over: bool) -> None:
    """The deck holds all the game's cards, shuffled. Unknown cards are dealt from those that nobody has named."""
    listed = listed_cards(position)
    spare = _spare_cards(g, named(listed))
    if listed.count(UNKNOWN) > len(spare):
        raise ValueError(f"the position has {len(listed)} cards, but the game has only {g.deck_size}")
    if is_over:  # A Secret Vault would have been shown, so none may be invented to score.
        spare.sort(key=lambda card: card == "secret_vault")

    def dealt(cards: Sequence[str]) -> list[str]:
        return [spare.pop(0) if card == UNKNOWN else card for card in cards]

    for seat, player in enumerate(position["players"]):
        with located(f"position.players[{seat}]"):
            _place_player(g, seat, player | {"hand": dealt(player["hand"]), "museum": dealt(player["museum"])})
    fill_pile(g.piles[LOOSE], dealt(_drawn(position)))
    deck = dealt(position["deck"]) + (spare if position["rest"] != "none" else [])
    g.deck[: len(deck)], g.deck_size = [DISTRICT_NAMES.index(name) for name in deck], len(deck)
    for seat, memory in enumerate(_memories(position)[: g.players]):
        _remember(g, seat, memory)
    with located("position.batches"):
        _join_batches(g, position["batches"], shuffled=position["seat"] is not None)


def _spare_cards(g: State, placed: Sequence[str]) -> list[str]:
    deck = [DISTRICT_NAMES[district] for district in g.deck[: g.deck_size]]
    copies, unfound = Counter(deck), Counter(placed)
    for name, count in unfound.items():
        if count > copies[name]:
            raise ValueError(f"the position has {count} copies of {name}, but the game has only {copies[name]}")
    spare = []
    for name in deck:
        unfound[name] -= 1
        if unfound[name] < 0:
            spare.append(name)
    return spare


def _place_player(g: State, seat: int, player: dict[str, Any]) -> None:
    if "secret_vault" in player["city"]:
        raise ValueError("the secret_vault cannot be built; it scores from the hand")
    if stray := Counter(player["beautified"]) - Counter(player["city"]):
        raise ValueError(f"beautified, but not in the city: {', '.join(stray)}")
    if player["museum"] and "museum" not in player["city"]:
        raise ValueError("there are cards under a museum, but the city has none")
    g.gold[seat] = player["gold"]
    fill_pile(g.piles[seat], player["hand"])
    fill_pile(g.city[seat], player["city"])
    fill_pile(g.beautified[seat], player["beautified"])
    if player["museum"]:
        fill_pile(g.piles[TUCKED], player["museum"])


def _memories(position: Position) -> list[dict[str, Any]]:
    """For each seat. The seat that a position is written for knows all the cards that it names."""
    players, viewer = position["players"], position["seat"]
    if position["memory"] is not None:
        if viewer is not None:
            raise ValueError("position.memory cannot go with `seat`, which remembers every card that is named")
        return list(position["memory"])
    memories: list[dict[str, Any]] = [
        {"hands": [], "loose": [], "museum": named(player["museum"]), "deck": []} for player in players
    ]
    if viewer is not None:
        memories[viewer] = {
            "hands": [named(player["hand"]) for player in players],
            "loose": named(_drawn(position)),
            "museum": [card for player in players for card in named(player["museum"])],
            "deck": [depth for depth, card in enumerate(position["deck"]) if card != UNKNOWN],
        }
    return memories


def _remember(g: State, seat: int, memory: dict[str, Any]) -> None:
    """A memory is never false, so one that an edit of the position has overtaken is dropped."""
    piles = dict(enumerate(memory["hands"][: g.players])) | {LOOSE: memory["loose"], TUCKED: memory["museum"]}
    for pile, cards in piles.items():
        if cards and pile != seat:
            fill_pile(g.known[seat, pile], list((Counter(cards) & Counter(pile_names(g.piles[pile]))).elements()))
    depths = {depth for depth in memory["deck"] if depth < g.deck_size}
    for depth in depths:
        g.deck_known_to[depth] |= 1 << seat
    fill_pile(g.known[seat, IN_DECK], [DISTRICT_NAMES[g.deck[depth]] for depth in depths])


def _join_batches(g: State, batches: Sequence[Sequence[int]], shuffled: bool) -> None:
    """A seat knows which batch a card is in, but not its place there."""
    for batch in batches:
        if len(batch) != 2 or batch[0] > batch[1]:
            raise ValueError(f"a batch is its first and last place in the deck, not {batch}")
        depths = list(range(batch[0], min(batch[1] + 1, g.deck_size)))
        for depth in depths[1:]:
            g.deck_joined[depth] = True
        if shuffled:
            cards = [(g.deck[depth], g.deck_known_to[depth]) for depth in depths]
            random.Random(g.seed + batch[0]).shuffle(cards)
            for depth, card in zip(depths, cards, strict=True):
                g.deck[depth], g.deck_known_to[depth] = card


def set_aside(g: State, chosen: Sequence[str]) -> None:
    """The cards that the actor has chosen so far, which are still in the hand."""
    hand, known = Counter(pile_names(g.piles[g.actor])), Counter(named(chosen))
    if known - hand or len(chosen) > hand.total():
        raise ValueError(f"position.turn.chosen: these cards are not all in the hand of seat {g.actor}")
    others = random.Random(g.seed).sample(list((hand - known).elements()), len(chosen) - known.total())
    fill_pile(g.chosen, [*known.elements(), *others])
