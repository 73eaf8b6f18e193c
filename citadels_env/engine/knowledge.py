"""A seat's view: the allow-list of what it may know."""

from citadels_env.compiling import assign, bit, clear, entry, has_bit, jit
from citadels_env.engine.codes import Decision
from citadels_env.engine.deck import slot_at
from citadels_env.engine.state import GAME_BYTES, IN_DECK, LOOSE, PILES, PUBLIC_BYTES, State
from citadels_env.engine.table import characters_each


@jit
def sees_chosen(g: State, seat: int) -> bool:
    """The card that the Wizard may build at once is known to the player it came from too."""
    return seat == g.actor or (g.decision == Decision.WIZARD_BUILD and seat == g.pending.seat)


@jit
def in_swap(g: State, seat: int) -> bool:
    return g.now.swapped and (seat == g.now.swap_owner or seat == g.now.swap_partner)


@jit
def holder_of_picks(g: State, seat: int) -> int:
    """Who now holds what the seat picked. Where each has two characters, the Theater's swap is not followed."""
    is_swapped = in_swap(g, seat) and characters_each(g) == 1
    return g.now.swap_owner + g.now.swap_partner - seat if is_swapped else seat


@jit
def _copy_character_secrets(g: State, seat: int, view: State) -> None:
    view.secrets.characters[seat] = g.secrets.characters[seat]
    for slot in range(g.now.slots):
        if g.now.slot_seat[slot] == seat:
            view.secrets.slot_pack[slot] = g.secrets.slot_pack[slot]
            view.secrets.slot_rank[slot] = g.secrets.slot_rank[slot]
    if in_swap(g, seat):
        view.secrets.swap_given = g.secrets.swap_given
        view.secrets.swap_taken = g.secrets.swap_taken
    if seat == g.now.magistrate_seat:
        view.secrets.signed_warrant = g.secrets.signed_warrant
    if seat == g.now.blackmailer_seat:
        view.secrets.real_threat = g.secrets.real_threat
    if seat == g.actor:
        view.secrets.marking = g.secrets.marking


@jit
def _copy_known_batch(g: State, seat: int, view: State, start: int, end: int) -> int:
    """List the cards that the seat knows in one batch, sorted, to hide their order. Returns how many."""
    top = start
    for depth in range(start, end):
        slot = slot_at(g, depth)
        if has_bit(g.deck_known_to[slot], seat):
            place = top
            while place > start and view.deck[place - 1] > g.deck[slot]:
                view.deck[place] = view.deck[place - 1]
                place -= 1
            view.deck[place] = g.deck[slot]
            view.deck_known_to[top] = bit(seat)
            top += 1
    if top > start:
        for depth in range(start + 1, end):
            view.deck_joined[depth] = True
    return top - start


@jit
def _copy_known_deck(g: State, seat: int, view: State) -> None:
    """In a view the deck starts at index 0, and a card means something only where it is marked as known."""
    left = g.known[seat, IN_DECK].total
    start = end = g.deck_size
    while left:  # from the bottom, where the known cards mostly are
        start -= 1
        if not g.deck_joined[slot_at(g, start)]:
            left -= _copy_known_batch(g, seat, view, start, end)
            end = start


@entry
def write_view(g: State, seat: int, view: State) -> None:
    clear(view, GAME_BYTES)
    assign(view, g, PUBLIC_BYTES)
    for pile in range(PILES):
        view.piles[pile].total = g.piles[pile].total
    for pile in range(PILES + 1):
        assign(view.known[seat, pile], g.known[seat, pile])
    assign(view.piles[seat], g.piles[seat])
    view.chosen.total = g.chosen.total
    if sees_chosen(g, seat):
        assign(view.chosen, g.chosen)
    if seat == g.actor:
        assign(view.piles[LOOSE], g.piles[LOOSE])
        view.legal_count = g.legal_count
        for index in range(g.legal_count):
            view.legal[index] = g.legal[index]
    _copy_character_secrets(g, seat, view)
    _copy_known_deck(g, seat, view)
