"""Checks that a seat learns nothing that it should not. None of them trusts the engine's own allow-list."""

import pickle
import random
from collections import Counter
from itertools import pairwise

from citadels_env import Game
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.common.piles import fill_pile, pile_names
from citadels_env.engine.state import DECK_SLOTS, LOOSE, NOBODY, TUCKED
from citadels_env.observations import action_mask, encoder_for

CHOICES_MADE_IN_SECRET = {
    "pick",
    "discard_character",
    "theater_character",
    "keep_card",
    "scholar_card",
    "wizard_card",
    "seer_card",
    "cardinal_card",
    "laboratory_card",
    "museum_card",
    "decoy_warrant",
    "decoy_threat",
}


def _redeal_cards(g, seat, rng):
    """Deal again all the cards that the seat is not sure of, and reorder the batches that it knows."""
    hidden = [pile for pile in (*range(g.players), LOOSE, TUCKED) if pile != seat and (pile, seat) != (LOOSE, g.actor)]
    sure = {pile: pile_names(g.known[seat, pile]) for pile in hidden}
    slots = [(g.deck_top + depth) % DECK_SLOTS for depth in range(g.deck_size)]
    unknown_slots = [slot for slot in slots if not g.deck_known_to[slot] >> seat & 1]
    pool = [DISTRICT_NAMES[g.deck[slot]] for slot in unknown_slots]
    for pile in hidden:
        pool += (Counter(pile_names(g.piles[pile])) - Counter(sure[pile])).elements()
    rng.shuffle(pool)
    for slot in unknown_slots:
        g.deck[slot] = DISTRICT_NAMES.index(pool.pop())
    for pile in hidden:
        fill_pile(g.piles[pile], sure[pile] + [pool.pop() for _ in range(g.piles[pile].total - len(sure[pile]))])
    for above, below in pairwise(slots):
        if g.deck_joined[below] and rng.random() < 0.5:
            for array in (g.deck, g.deck_known_to):
                array[above], array[below] = array[below], array[above]
    if seat != g.actor and g.chosen.total and seat != g.pending.seat:
        fill_pile(g.chosen, rng.sample(pile_names(g.piles[g.actor]), g.chosen.total))


def _change_characters(g, seat, rng):
    secrets, ranks = g.secrets, [rank for rank in range(10) if g.ranks >> rank & 1]
    for other in range(g.players):
        if other != seat:
            secrets.characters[other] = g.now.revealed[other] | 1 << rng.choice(ranks)
    for slot in range(g.now.slots):
        if g.now.slot_seat[slot] != seat:
            secrets.slot_rank[slot], secrets.slot_pack[slot] = rng.choice(ranks), rng.getrandbits(9) << 1
    secrets.pack = rng.getrandbits(9) << 1
    if g.now.swapped and seat not in (g.now.swap_owner, g.now.swap_partner):
        secrets.swap_given, secrets.swap_taken = rng.sample(ranks, 2)
    if secrets.signed_warrant and seat != g.now.magistrate_seat:
        secrets.signed_warrant = rng.choice(ranks)
    if secrets.real_threat and seat != g.now.blackmailer_seat:
        secrets.real_threat = rng.choice(ranks)
    if secrets.marking and seat != g.actor:
        secrets.marking = rng.getrandbits(9) << 1


def with_other_secrets(game, seat, seed):
    """A copy in which everything that the seat cannot know is overwritten. It is for looking at, not for playing."""
    rng, twin = random.Random(seed), game.clone()
    g = twin.record
    _redeal_cards(g, seat, rng)
    _change_characters(g, seat, rng)
    g.seed, g.rng.counter, g.draft_rng.counter = (rng.getrandbits(62) for _ in range(3))
    g.tally.picks[:], g.tally.forced_steps = 0, rng.randrange(99)
    g.deck_known_to[:] &= 1 << seat
    for other in range(g.players):
        if other != seat:
            g.known[other] = 0
    if g.actor not in (seat, NOBODY):
        g.legal_count, g.legal[:] = rng.randrange(1, 9), rng.randrange(300)
    return twin


def senses(game, seat):
    """All that the seat is shown, by every route."""
    view = game.view(seat)
    return {
        "observation": view.observation().tolist(),
        "mask": view.action_mask().tolist(),
        "text": str(view),
        "prompt": view.prompt(8),
        "events": view.events(),
        "bytes": bytes(view.record.data),
        "observation without the view": encoder_for("universal", game.options).observation(game.record, seat).tolist(),
        "sparse": view.observation("sparse").tolist(),
        "sparse without the view": encoder_for("sparse", game.options).observation(game.record, seat).tolist(),
        "sparse_v2": view.observation("sparse_v2").tolist(),
        "sparse_v2 without the view": encoder_for("sparse_v2", game.options).observation(game.record, seat).tolist(),
        "mask without the view": action_mask(game.record, seat).tolist(),
    }


def assert_indistinguishable(game, twin, seat):
    first, second = senses(game, seat), senses(twin, seat)
    differing = [name for name in first if first[name] != second[name]]
    assert not differing, f"seat {seat} can tell two games apart at {game.decision} by: {differing}"
    assert first["observation"] == first["observation without the view"]
    assert first["sparse"] == first["sparse without the view"]
    assert first["sparse_v2"] == first["sparse_v2 without the view"]


def assert_secrets_do_not_matter(game, seat, seed):
    twin = with_other_secrets(game, seat, seed)
    assert_indistinguishable(game, twin, seat)
    assert pickle.dumps(game.view(seat)) == pickle.dumps(twin.view(seat))
    worlds = [one.view(seat).sample_world(seed) for one in (game, twin)]
    assert worlds[0].record.data == worlds[1].record.data, f"sample_world depends on a secret at {game.decision}"


def assert_log_holds_no_secret_of_others(game, seat):
    """Section "Who knows what" of the rules: a secret is seen only by the one or two players who handle the card."""
    partners = set()
    for event in game.view(seat).events():
        partners = {event.seat, event.other} if event.kind == "theater" else partners
        allowed = partners if event.kind == "theater_card" else {event.seat, event.other}
        assert not event.secrets or seat in allowed, f"seat {seat} was told: {event}"
        assert set(event.audience) <= {seat}


def _step_alike(game, twin, seat, rng):
    """Make moves that look the same to the seat. Returns False if the twin has no such move."""
    action = rng.choice(game.legal_actions())
    verb = str(action).split()[0]
    hidden = game.decision in CHOICES_MADE_IN_SECRET or verb == "choose"
    hidden |= verb == "name" and game.called in ("magistrate", "blackmailer")
    alike = [action] if action in twin.legal_actions() else []
    if hidden and game.actor != seat:
        alike = [other for other in twin.legal_actions() if str(other).split()[0] == verb]
    if alike:
        game.step(action)
        twin.step(rng.choice(alike))
    return bool(alike)


def follow_while_logs_agree(game: Game, seat, seed):
    """Play a game beside an invented one. While the seat's logs agree, so must its views, and who is asked next.

    This is what would catch a memory that holds more than the seat saw. Returns the number of steps compared.
    """
    rng, twin, steps = random.Random(seed), game.view(seat).sample_world(seed), 0
    seen = len(game.events())
    while not game.is_over and _step_alike(game, twin, seat, rng):
        news = game.events(seat, seen)
        if news != twin.events(seat, seen):
            break
        seen, steps = seen + len(news), steps + 1
        assert game.view(seat).record.data == twin.view(seat).record.data, f"{game.decision}, after {news}"
    return steps
