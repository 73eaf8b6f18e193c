"""What follows from a decision, for somebody who is learning the game."""

from citadels_env import View

_FOLLOWS = {
    "pick": "It stays secret until its rank is called. Lower ranks play first, and the rest go to the next player.",
    "discard_character": "Nobody can pick it in this round, and your rival will not see which it was.",
    "theater_seat": "You play their character in this round, and they play yours.",
    "theater_character": "You get one of theirs in return, at random.",
    "keep_card": "It joins your hand, to be built later. The rest go under the deck.",
    "payment": "Whichever way you pay, the district joins your city.",
    "necropolis_district": "It leaves your city for good, and the Necropolis costs you no gold.",
    "thieves_den_card": "Each card is discarded, and pays 1 gold of the price.",
    "decoy_warrant": "An unsigned warrant does nothing, but only you know which one is signed.",
    "confiscate": "Only the signed warrant lets you take it. If you pass, it stays in their city.",
    "decoy_threat": "Its holder cannot tell it from the real one, and may bribe you all the same.",
    "bribe": "One of the two threats is real. A bribe ends it; if you refuse the real one, you may lose all your gold.",
    "reveal_threat": "If it is the real one, you take all their gold. Either way everybody sees which it was.",
    "spy_seat": "You will name a type of district, and then see their hand.",
    "spy_type": "Each card of that type wins you 1 of their gold, while it lasts, and 1 card from the deck.",
    "magician": "A swap gives away your whole hand, even an empty one. Discards are replaced once you are done.",
    "wizard_seat": "You will take one of their cards, and may build it at once.",
    "wizard_card": "You may then build it at once, outside your building limit, or keep it.",
    "wizard_build": "You pay its price as usual, but it uses none of your building limit.",
    "seer_card": "Everybody from whom you took a card gets one back. It may be any card of yours.",
    "emperor_seat": "They will pick first in the next round.",
    "emperor_resource": "That is what they pay you for the crown.",
    "abbot_income": "Each of your religious districts yields one or the other.",
    "abbot_seat": "The richest player gives you 1 gold.",
    "cardinal_seat": "You take the gold that you lack, and give them a card for each coin.",
    "cardinal_card": "They keep it, in return for a coin.",
    "navigator_resource": "You cannot build in this turn, so it is for a later one.",
    "scholar_card": "It joins your hand. The rest go back into the deck.",
    "rank8_seat": "You will then see each district's price. Until you choose one, you can go back.",
    "rank8_district": "It leaves their city, with its points. You pay the price that it shows.",
    "diplomat_own_district": "The two change places. If theirs costs more, you give them the difference.",
    "artist_district": "You pay 1 gold, and it costs and scores 1 more for good.",
    "armory_seat": "You will give up the Armory, and destroy one district there.",
    "armory_district": "It leaves their city, and the Armory leaves yours.",
    "laboratory_card": "It goes under the deck.",
    "museum_card": "It can no longer be built, and scores 1 point at the end.",
}
_NAMING = {
    "assassin": "Kill a character: whoever holds it loses that turn.",
    "witch": "Bewitch a character: you play the rest of its turn. If nobody holds it, your turn is over.",
    "magistrate": "Sign a warrant: you may take the first district that this character pays for.",
    "thief": "Rob a character: when it is called, all its holder's gold is yours.",
    "blackmailer": "Make the real threat: this character bribes you, or risks all their gold.",
}


def consequence(view: View) -> str:
    if view.decision != "turn":
        return _FOLLOWS.get(view.decision, "")
    legal = [str(action) for action in view.legal_actions()]
    if "gather gold" in legal and view.called == view.bewitched and not view.record.turn.resumed:
        return "You are bewitched: you gather gold or cards, and the Witch plays the rest of your turn."
    if "gather gold" in legal:
        return "First gather: gold pays for districts, and cards are the districts that you can build."
    if any(action.startswith("build ") for action in legal):
        return "You may build a district from your hand. It scores at the end, and brings your city nearer completion."
    if "end turn" not in legal:
        return "You must use your character's ability before the turn can end."
    if len(legal) > 1:
        return "You can build nothing now. Use what else you wish, and end your turn."
    return "There is nothing more to do. When you end your turn, the next character is called."


def naming(view: View) -> str:
    """What naming a character does, in a turn that offers it."""
    return _NAMING.get(view.called or "", "") if view.decision == "turn" else ""
