"""Writing the privileged state. Unlike an observation, it is read from the secrets."""

from citadels_env.compiling import bit, entry
from citadels_env.compiling.hardware import wipe
from citadels_env.engine.deck import slot_at
from citadels_env.engine.encoding.layout import NEXT_CARDS, Encoding, SecretSlice, Vector
from citadels_env.engine.encoding.values import put_pile, put_ranks
from citadels_env.engine.state import State
from citadels_env.engine.table import seat_after


@entry
def write_secrets(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    """What a privileged critic may see besides `seat`'s observation."""
    wipe(out)
    start = encoding.secret_start
    for offset in range(g.players):
        other = seat_after(g, seat, offset)
        put_pile(out, start[SecretSlice.HANDS] + offset * encoding.districts, g.piles[other], encoding)
        put_ranks(out, start[SecretSlice.CHARACTERS] + offset * encoding.ranks, g.secrets.characters[other])
    put_ranks(out, start[SecretSlice.MARKERS], bit(g.secrets.signed_warrant))
    put_ranks(out, start[SecretSlice.MARKERS] + encoding.ranks, bit(g.secrets.real_threat))
    for depth in range(min(NEXT_CARDS, g.deck_size)):
        column = encoding.column[g.deck[slot_at(g, depth)]]
        out[start[SecretSlice.NEXT_CARDS] + depth * encoding.districts + column] = 1
