"""What each decision takes for granted. Compiled code checks none of it, so a position is held to it here."""

from typing import Any, NamedTuple

from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.common.piles import fill_pile
from citadels_env.engine import play
from citadels_env.engine.cards import mask_of
from citadels_env.engine.codes import Decision
from citadels_env.engine.state import LOOSE, NOBODY, State
from citadels_env.positions import cards
from citadels_env.positions.schema import Position, turn_of

DRAFT_DECISIONS = ("pick", "discard_character")
THEATER_DECISIONS = ("theater_seat", "theater_character")
_MAY_NAME_OWN_SEAT = ("rank8_district", "armory_district", "confiscate")


class Needs(NamedTuple):
    """What a decision takes for granted. Each field is a list of words."""

    ability: str = ""  # the acting character is one of these, and is using its ability
    facts: str = ""  # keys of `turn.pending`, `loose`, `chosen` and `owed`; those that end in ? may be missing
    district: str = ""  # in the actor's city
    character: str = ""  # the acting character, whatever it has done with its ability


_RANK8, _BUILD = "warlord diplomat marshal", "building price"
NEEDS = {
    "game_over": Needs(),
    "theater_seat": Needs(district="theater"),
    "theater_character": Needs(facts="seat", district="theater"),
    "turn": Needs(),
    "keep_card": Needs(facts="loose"),
    "payment": Needs(facts=_BUILD),
    "necropolis_district": Needs(facts=_BUILD),
    "thieves_den_card": Needs(facts=f"{_BUILD} chosen?"),
    "decoy_warrant": Needs("magistrate", "choices_left"),
    "confiscate": Needs(facts=f"{_BUILD} seat?"),
    "decoy_threat": Needs("blackmailer", "choices_left"),
    "bribe": Needs(),
    "reveal_threat": Needs(),
    "spy_seat": Needs("spy"),
    "spy_type": Needs("spy", "seat"),
    "magician": Needs("magician", "chosen?"),
    "wizard_seat": Needs("wizard"),
    "wizard_card": Needs("wizard", "seat"),
    "wizard_build": Needs("wizard", "seat chosen"),
    "seer_card": Needs("seer", "seat owed"),
    "emperor_seat": Needs("emperor"),
    "emperor_resource": Needs("emperor", "seat"),
    "abbot_income": Needs(facts="choices_left income_gold? income_cards?", character="abbot"),
    "abbot_seat": Needs("abbot"),
    "cardinal_seat": Needs(facts=_BUILD, character="cardinal"),
    "cardinal_card": Needs("cardinal", f"{_BUILD} seat choices_left chosen?"),
    "navigator_resource": Needs("navigator"),
    "scholar_card": Needs("scholar", "loose"),
    "rank8_seat": Needs(_RANK8),
    "rank8_district": Needs(_RANK8, "seat"),
    "diplomat_own_district": Needs("diplomat", "seat target"),
    "artist_district": Needs("artist"),
    "armory_seat": Needs(district="armory"),
    "armory_district": Needs(facts="seat", district="armory"),
    "laboratory_card": Needs(district="laboratory"),
    "museum_card": Needs(district="museum"),
}


def place_pending(g: State, position: Position, decision: str) -> None:
    """The choices made so far in a move of several steps."""
    turn = turn_of(position)
    pending = turn["pending"]
    _check_facts(decision, pending, {"loose": g.piles[LOOSE].total, "chosen": turn["chosen"], "owed": turn["owed"]})
    _check_choices(g, position, decision)
    g.pending.seat = NOBODY if pending["seat"] is None else pending["seat"]
    if pending["building"]:
        g.pending.district, g.pending.builder = DISTRICT_NAMES.index(pending["building"]), g.turn.seat
    if target := pending["target"]:
        g.pending.target = DISTRICT_NAMES.index(target.removeprefix("beautified "))
        g.pending.target_beautified = target.startswith("beautified ")
    counts = (pending[key] or 0 for key in ("price", "choices_left", "income_gold", "income_cards"))
    g.pending.price, g.pending.left, g.pending.gold, g.pending.cards = counts
    g.pending.seats = mask_of(turn["owed"])
    if turn["chosen"]:
        cards.set_aside(g, turn["chosen"])
    if g.piles[LOOSE].total:  # The actor sees the cards that it has drawn, and needs no memory of them.
        fill_pile(g.known[g.actor, LOOSE], [])
    if decision == "wizard_card":  # He is looking at the hand.
        g.known[g.actor, pending["seat"]] = g.piles[pending["seat"]]


def _check_facts(decision: str, pending: dict[str, Any], others: dict[str, Any]) -> None:
    def paths(keys: list[str]) -> str:
        return " and ".join(f"`pending.{key}`" if key in pending else f"`{key}`" for key in keys)

    given = [key for key, fact in pending.items() if fact is not None] + [key for key, fact in others.items() if fact]
    facts = NEEDS[decision].facts.split()
    if missing := [key for key in facts if not key.endswith("?") and key not in given]:
        raise ValueError(f"the decision {decision} needs {paths(missing)}")
    if stray := [key for key in given if key not in facts and f"{key}?" not in facts]:
        raise ValueError(f"the decision {decision} has no {paths(stray)}")


def _check_choices(g: State, position: Position, decision: str) -> None:
    turn = turn_of(position)
    seat, target = turn["pending"]["seat"], turn["pending"]["target"]
    if (seat == g.actor and decision not in _MAY_NAME_OWN_SEAT) or g.actor in turn["owed"]:
        raise ValueError(f"in the decision {decision}, seat {g.actor} cannot have chosen itself")
    if decision == "wizard_build" and len(turn["chosen"]) != 1:
        raise ValueError("`chosen` must be the one card that the wizard has taken")
    if turn["pending"]["building"] == "secret_vault":
        raise ValueError("the secret_vault cannot be built")
    if target:
        player, name = position["players"][seat], target.removeprefix("beautified ")
        coins = player["beautified"].count(name)
        if not (coins if target != name else player["city"].count(name) - coins):
            raise ValueError(f"`pending.target`: seat {seat} has no {target}")


def check_way_out(g: State) -> None:
    """Try each action, and go on to the end of the move under way, which a position written by hand may not allow."""
    for action in g.legal[: g.legal_count] if g.legal_count else [None]:
        trial = g.copy()
        while action is not None:
            play.advance(trial, action)
            if min(trial.gold) < 0:
                raise ValueError("position.turn: the move under way needs more gold than there is")
            if trial.decision in (Decision.TURN, Decision.PICK, Decision.GAME_OVER):
                break
            action = trial.legal[0] if trial.legal_count else None
        else:
            raise ValueError("position.turn: the move under way cannot be finished by any legal action")
