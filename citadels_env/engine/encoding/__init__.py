"""A game as arrays for a network."""

from citadels_env.engine.encoding.layout import NEXT_CARDS, SEAT_FACTS, Encoding, SeatFact, SecretSlice, Slice, Vector
from citadels_env.engine.encoding.mask import write_mask
from citadels_env.engine.encoding.observation import write_observation
from citadels_env.engine.encoding.secrets import write_secrets

__all__ = [
    "NEXT_CARDS",
    "SEAT_FACTS",
    "Encoding",
    "SeatFact",
    "SecretSlice",
    "Slice",
    "Vector",
    "write_mask",
    "write_observation",
    "write_secrets",
]
