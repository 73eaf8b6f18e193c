"""The last part of a prompt: what is asked, and what each legal action means."""

from citadels_env._tables.seat_table import SeatTable
from citadels_env.catalogue.cards import CHARACTERS, cards_for
from citadels_env.render.questions import named_card, named_seat, naming_effect, question

ANSWER_FORMAT = (
    "Choose one of these actions. You may reason first. The last line of your reply, and no other, must read "
    '"Action: " and then the name of the action, with no number and nothing after it.'
)

_MEANINGS = {
    "gather gold": "take gold from the bank, instead of cards",
    "gather cards": "draw district cards, instead of gold",
    "take income": "collect your character's income for the districts that you have now",
    "end turn": "finish this turn",
    "take gold": "receive gold, not cards",
    "take cards": "receive cards, not gold",
    "pay gold": "pay the price in gold",
    "pay framework": "give up the Framework instead of paying",
    "pay district": "give up one of your districts instead of paying",
    "pay cards": "discard cards, each worth 1 gold",
    "borrow": "take the missing gold from an opponent, and give them a card for each coin",
    "bribe": "give the Blackmailer half your gold, rounded down",
    "refuse": "give nothing, and lose all your gold if the threat is real",
    "reveal threat": "turn the threat over, and take all their gold if it is the real one",
    "confiscate": "put that district in your city, and they get their gold back",
    "done": "choose no more cards",
    "pass": "decline",
}


def describe_choices(view: SeatTable) -> str:
    legal = view.legal_actions()
    if not legal:
        return "# Your decision\nYou have nothing to decide now."
    asked = question(view, [f"Player {seat}" for seat in range(view.players)])
    lines = [f"[{action:d}] {action}: {meaning(view, str(action))}" for action in legal]
    return "\n".join(["# Your decision", asked, "Legal actions, as [number] name: meaning", *lines, ANSWER_FORMAT])


def meaning(view: SeatTable, action: str) -> str:
    verb, _, subject = action.partition(" ")
    if (seat := named_seat(action, view.seat, view.players)) is not None:
        return "yourself" if seat == view.seat else f"Player {seat}"
    if verb == "type":
        return f"count the {subject} districts in that hand"
    if action in _MEANINGS:
        return _MEANINGS[action]
    name = named_card(action)
    assert name, f"{action} has no meaning"
    card = cards_for(view.options)[name]
    if verb == "use":
        return card.text
    if name in CHARACTERS:
        return ", ".join(filter(None, [f"rank {card.number}", naming_effect(view, name) if verb == "name" else ""]))
    label = card.label(subject.startswith("beautified"))
    return f"add it to your city ({label})" if verb == "build" else f"this district ({label})"
