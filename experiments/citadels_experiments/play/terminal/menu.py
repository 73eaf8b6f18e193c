"""The numbered choices, as a terminal shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from citadels_env import Action, View
from citadels_env.catalogue.cards import cards_for
from citadels_experiments.play.display import choices as plain
from citadels_experiments.play.display.terminal import card_text, cards_text


class MenuItem(NamedTuple):
    action: Action
    words: str
    label: Text
    explanation: Text


def choices(view: View, names: Sequence[str]) -> list[MenuItem]:
    return [_styled(view, choice) for choice in plain.choices(view, names)]


def _styled(view: View, choice: plain.ChoiceCard) -> MenuItem:
    cards, label = cards_for(view.options), Text(choice.words)
    explanation = Text(f"{choice.gold:+} gold. " * bool(choice.gold) + choice.detail)
    if choice.seat is not None:
        explanation += Text(" ") + cards_text(view.cities[choice.seat], view.beautified[choice.seat], cards)
    elif choice.card:
        verb = str(choice.action).removesuffix(choice.card).removesuffix("beautified ")
        label = Text(verb) + card_text(choice.card, choice.coin, cards)
    return MenuItem(choice.action, choice.words, label, explanation)
