"""Starting the acting character's ability from the turn's menu."""

import numpy as np

from citadels_env.compiling import jit
from citadels_env.engine.actions import USE
from citadels_env.engine.asking import ask, offer, offer_characters
from citadels_env.engine.cards import FIRST_RANK, MILITARY_RANK, RANK, Character
from citadels_env.engine.characters import (
    abbot,
    architect,
    artist,
    assassin,
    bishop,
    blackmailer,
    magistrate,
    merchant,
    queen,
    scholar,
    seer,
    tax_collector,
    thief,
    witch,
)
from citadels_env.engine.codes import Decision, Switch
from citadels_env.engine.rules import targeting
from citadels_env.engine.state import State
from citadels_env.engine.table import fair_game, opponents_with_cards, other_ranks, switched_on


@jit
def _can_use(g: State, character: int) -> bool:
    """Whether `use` would do something, and can be carried through."""
    if character == Character.WIZARD or character == Character.SEER:
        return opponents_with_cards(g, g.turn.seat) != 0
    if character == Character.ABBOT:
        return abbot.donors(g) != 0
    if RANK[character] == MILITARY_RANK:
        return targeting.victims(g, first_only=True) != 0
    if character == Character.QUEEN:
        return queen.beside_royalty(g, g.turn.seat)
    if character == Character.ARTIST:
        return artist.canvases(g) != 0
    if character == Character.TAX_COLLECTOR:
        return g.tax_pot > 0
    return USE[character] != 0


@jit
def offer_ability(g: State) -> None:
    character = g.turn.character
    if g.turn.ability_uses >= (artist.USES if character == Character.ARTIST else 1):
        return
    if RANK[character] == FIRST_RANK:
        offer_characters(g, other_ranks(g))
    elif character == Character.THIEF or character == Character.BLACKMAILER:
        offer_characters(g, fair_game(g))
    elif _can_use(g, character):
        offer(g, USE[character])


@jit
def name(g: State, rank: int) -> None:
    character = g.turn.character
    g.turn.ability_uses += 1
    if character == Character.ASSASSIN:
        assassin.kill(g, rank)
    elif character == Character.WITCH:
        witch.bewitch(g, rank)
    elif character == Character.MAGISTRATE:
        magistrate.sign(g, rank)
    elif character == Character.THIEF:
        thief.rob(g, rank)
    else:
        blackmailer.threaten(g, rank)


_FIRST_QUESTIONS = {
    Character.SPY: Decision.SPY_SEAT,
    Character.MAGICIAN: Decision.MAGICIAN,
    Character.WIZARD: Decision.WIZARD_SEAT,
    Character.EMPEROR: Decision.EMPEROR_SEAT,
    Character.ABBOT: Decision.ABBOT_SEAT,
    Character.NAVIGATOR: Decision.NAVIGATOR_RESOURCE,
    Character.WARLORD: Decision.RANK8_SEAT,
    Character.DIPLOMAT: Decision.RANK8_SEAT,
    Character.MARSHAL: Decision.RANK8_SEAT,
    Character.ARTIST: Decision.ARTIST_DISTRICT,
}
_FIRST_QUESTION = np.array([_FIRST_QUESTIONS.get(character, Decision.TURN) for character in Character], np.int64)


@jit
def use(g: State) -> None:
    character = g.turn.character
    g.turn.ability_uses += 1
    if character == Character.SEER:
        seer.take(g)
    elif character == Character.MERCHANT:
        merchant.bonus(g)
    elif character == Character.ARCHITECT:
        architect.bonus(g)
    elif character == Character.SCHOLAR:
        scholar.study(g)
    elif character == Character.QUEEN:
        queen.bonus(g)
    elif character == Character.TAX_COLLECTOR:
        tax_collector.collect(g)
    else:
        ask(g, _FIRST_QUESTION[character])


@jit
def start_automatic(g: State) -> None:
    """What comes by itself, as soon as the character may act."""
    bishop.protect(g)
    has_bonus = g.turn.character == Character.MERCHANT or g.turn.character == Character.ARCHITECT
    if has_bonus and switched_on(g, Switch.BONUSES_AT_TURN_START):
        use(g)
