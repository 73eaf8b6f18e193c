"""Routing: each decision to the code that lists its choices, and to the code that carries one out."""

from citadels_env.compiling import clear, has_bit, jit
from citadels_env.engine.actions import (
    ARGUMENT,
    BRIBE,
    CHOOSE,
    NAME_TYPE,
    PASS,
    REFUSE,
    REVEAL_THREAT,
    TAKE_CARDS,
    TAKE_GOLD,
    TARGET,
)
from citadels_env.engine.asking import (
    ask,
    clear_pending,
    named_seat,
    offer,
    offer_characters,
    offer_city,
    offer_each,
    offer_hand,
    offer_seats,
)
from citadels_env.engine.cards import RANK, mask_of
from citadels_env.engine.characters import (
    abbot,
    artist,
    blackmailer,
    cardinal,
    emperor,
    magician,
    magistrate,
    navigator,
    scholar,
    seer,
    spy,
    wizard,
)
from citadels_env.engine.cities import targets_beautified
from citadels_env.engine.codes import Decision, Step
from citadels_env.engine.districts import activated, building, theater
from citadels_env.engine.phases import draft, ending, turns
from citadels_env.engine.rules import abilities, construction, resources, targeting
from citadels_env.engine.state import LOOSE, State
from citadels_env.engine.table import opponents, opponents_with_cards

_FROM_HAND = mask_of((Decision.SEER_CARD, Decision.CARDINAL_CARD, Decision.LABORATORY_CARD, Decision.MUSEUM_CARD))
_ABOUT_SEATS = mask_of(
    (
        Decision.SPY_SEAT,
        Decision.WIZARD_SEAT,
        Decision.EMPEROR_SEAT,
        Decision.ABBOT_SEAT,
        Decision.CARDINAL_SEAT,
        Decision.RANK8_SEAT,
        Decision.ARMORY_SEAT,
    )
)


@jit
def offer_choices(g: State) -> None:
    """List the legal actions. They depend only on what the actor knows."""
    decision = g.decision
    g.legal_count = 0
    if decision == Decision.TURN:
        turns.offer_menu(g)
    elif decision == Decision.PICK or decision == Decision.DISCARD_CHARACTER:
        draft.offer_pack(g)
    elif decision == Decision.KEEP_CARD or decision == Decision.SCHOLAR_CARD:
        offer_each(g, CHOOSE, g.piles[LOOSE].kinds)
    elif has_bit(_FROM_HAND, decision):
        offer_hand(g)
    elif has_bit(_ABOUT_SEATS, decision):
        offer_seats(g, _seats_on_offer(g))
    elif decision == Decision.THEATER_SEAT:
        theater.offer_partners(g)
    elif decision == Decision.THEATER_CHARACTER:
        offer_characters(g, g.secrets.characters[g.actor])
    elif decision == Decision.PAYMENT:
        construction.offer_payments(g)
    elif decision == Decision.NECROPOLIS_DISTRICT:
        offer_city(g, g.actor)
    elif decision == Decision.THIEVES_DEN_CARD:
        building.offer_thieves_den_cards(g)
    elif decision == Decision.DECOY_WARRANT:
        magistrate.offer_decoys(g)
    elif decision == Decision.CONFISCATE:
        magistrate.offer_confiscation(g)
    elif decision == Decision.DECOY_THREAT:
        blackmailer.offer_decoys(g)
    elif decision == Decision.BRIBE:
        offer(g, BRIBE)
        offer(g, REFUSE)
    elif decision == Decision.REVEAL_THREAT:
        offer(g, REVEAL_THREAT)
        offer(g, PASS)
    elif decision == Decision.SPY_TYPE:
        spy.offer_types(g)
    elif decision == Decision.MAGICIAN:
        magician.offer_choices(g)
    elif decision == Decision.WIZARD_CARD:
        wizard.offer_cards(g)
    elif decision == Decision.WIZARD_BUILD:
        construction.offer_builds_among(g, g.chosen.kinds)
        offer(g, PASS)
    elif decision == Decision.EMPEROR_RESOURCE:
        emperor.offer_resources(g)
    elif decision == Decision.ABBOT_INCOME or decision == Decision.NAVIGATOR_RESOURCE:
        offer(g, TAKE_GOLD)
        offer(g, TAKE_CARDS)
    elif decision == Decision.RANK8_DISTRICT:
        targeting.offer_targets(g)
    elif decision == Decision.DIPLOMAT_OWN_DISTRICT:
        targeting.offer_gifts(g)
    elif decision == Decision.ARTIST_DISTRICT:
        offer_each(g, TARGET, artist.canvases(g))
    elif decision == Decision.ARMORY_DISTRICT:
        activated.offer_armory_targets(g)


@jit
def _seats_on_offer(g: State) -> int:
    decision = g.decision
    if decision == Decision.RANK8_SEAT:
        return targeting.victims(g)
    if decision == Decision.SPY_SEAT:
        return opponents(g, g.actor)
    if decision == Decision.WIZARD_SEAT:
        return opponents_with_cards(g, g.actor)
    if decision == Decision.EMPEROR_SEAT:
        return emperor.heirs(g)
    if decision == Decision.ABBOT_SEAT:
        return abbot.donors(g)
    if decision == Decision.CARDINAL_SEAT:
        return cardinal.lenders(g, g.pending.price, g.piles[g.actor].total)
    return activated.armory_victims(g)


@jit
def _choose_seat(g: State, seat: int) -> None:
    decision = g.decision
    if decision == Decision.RANK8_SEAT:
        targeting.choose_city(g, seat)
    elif decision == Decision.SPY_SEAT:
        spy.choose_seat(g, seat)
    elif decision == Decision.WIZARD_SEAT:
        wizard.look(g, seat)
    elif decision == Decision.EMPEROR_SEAT:
        emperor.crown(g, seat)
    elif decision == Decision.ABBOT_SEAT:
        abbot.collect(g, seat)
    elif decision == Decision.CARDINAL_SEAT:
        cardinal.choose_lender(g, seat)
    else:
        activated.aim_armory(g, seat)


@jit
def _choose_from_hand(g: State, district: int) -> None:
    decision = g.decision
    if decision == Decision.SEER_CARD:
        seer.give(g, district)
    elif decision == Decision.CARDINAL_CARD:
        cardinal.give(g, district)
    elif decision == Decision.LABORATORY_CARD:
        activated.run_laboratory(g, district)
    else:
        activated.tuck_under_museum(g, district)


@jit
def _choose_in_city(g: State, district: int, beautified: bool) -> None:
    decision = g.decision
    if decision == Decision.RANK8_DISTRICT:
        targeting.choose_target(g, district, beautified)
    elif decision == Decision.DIPLOMAT_OWN_DISTRICT:
        targeting.choose_gift(g, district, beautified)
    elif decision == Decision.ARTIST_DISTRICT:
        artist.beautify(g, district)
    elif decision == Decision.NECROPOLIS_DISTRICT:
        building.sacrifice(g, district, beautified)
    else:
        activated.fire_armory(g, district, beautified)


@jit
def carry_out(g: State, action: int) -> None:
    """Carry out a legal action, up to the next step or decision."""
    decision, argument = g.decision, ARGUMENT[action]
    if decision == Decision.TURN:
        turns.choose(g, action)
    elif decision == Decision.PICK or decision == Decision.DISCARD_CHARACTER:
        draft.choose(g, RANK[argument])
    elif decision == Decision.KEEP_CARD:
        resources.keep_card(g, argument)
    elif has_bit(_FROM_HAND, decision):
        _choose_from_hand(g, argument)
    elif has_bit(_ABOUT_SEATS, decision):
        _choose_seat(g, named_seat(g, action))
    elif TARGET <= action < NAME_TYPE:
        _choose_in_city(g, argument, targets_beautified(action))
    elif decision == Decision.THEATER_SEAT:
        theater.choose_partner(g, action)
    elif decision == Decision.THEATER_CHARACTER:
        theater.swap(g, RANK[argument])
    elif decision == Decision.PAYMENT:
        construction.choose_payment(g, action)
    elif decision == Decision.THIEVES_DEN_CARD:
        building.pay_thieves_den_card(g, action)
    elif decision == Decision.DECOY_WARRANT:
        magistrate.add_decoy(g, RANK[argument])
    elif decision == Decision.CONFISCATE:
        magistrate.decide_confiscation(g, action)
    elif decision == Decision.DECOY_THREAT:
        blackmailer.add_decoy(g, RANK[argument])
    elif decision == Decision.BRIBE:
        blackmailer.decide_bribe(g, action)
    elif decision == Decision.REVEAL_THREAT:
        blackmailer.decide_reveal(g, action)
    elif decision == Decision.SPY_TYPE:
        spy.look(g, argument)
    elif decision == Decision.MAGICIAN:
        magician.choose(g, action)
    elif decision == Decision.WIZARD_CARD:
        wizard.take(g, argument)
    elif decision == Decision.WIZARD_BUILD:
        clear(g.chosen)
        if action != PASS:
            construction.begin(g, argument, False)
    elif decision == Decision.EMPEROR_RESOURCE:
        emperor.take_resource(g, action)
    elif decision == Decision.ABBOT_INCOME:
        abbot.declare(g, action)
    elif decision == Decision.NAVIGATOR_RESOURCE:
        navigator.gain(g, action)
    elif decision == Decision.SCHOLAR_CARD:
        scholar.keep(g, argument)


@jit
def run_steps(g: State) -> None:
    """Run what follows by itself, until somebody has to decide."""
    while g.step != Step.WAIT:
        step = g.step
        g.step = Step.CONTINUE_TURN
        if step == Step.CONTINUE_TURN:
            clear_pending(g)
            ask(g, Decision.TURN)
        elif step == Step.GATHERED:
            turns.after_gathering(g)
        elif step == Step.FREE_TO_ACT:
            abilities.start_automatic(g)
        elif step == Step.BUILD_PAID:
            construction.pay(g)
        elif step == Step.PLACE_DISTRICT:
            construction.place(g)
        elif step == Step.CALL_NEXT_RANK:
            turns.call_next_rank(g)
        elif step == Step.END_ROUND:
            ending.end_round(g)
        else:
            ending.next_round(g)
