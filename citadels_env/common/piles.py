"""The engine's piles as lists of names, and back."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.compiling import bits
from citadels_env.engine.cards import BASICS, mask_of
from citadels_env.engine.piles import SPARE_BITS, SPARE_MASK


def unpack_pile(kinds: int, spares: int) -> list[str]:
    """The cards of an engine pile, in table order."""
    return list(_unpacked(kinds, spares))


@lru_cache(maxsize=4096)
def _unpacked(kinds: int, spares: int) -> tuple[str, ...]:
    return tuple(
        DISTRICT_NAMES[district]
        for district in bits(kinds)
        for _ in range(1 + (spares >> SPARE_BITS * district & SPARE_MASK if district < BASICS else 0))
    )


def pile_names(pile: Any) -> list[str]:
    kinds, spares, _ = pile.item()
    return unpack_pile(kinds, spares)


def fill_pile(pile: Any, names: Sequence[str]) -> None:
    counts = Counter(map(DISTRICT_NAMES.index, names))
    pile.kinds, pile.total = mask_of(counts), len(names)
    pile.spares = sum(count - 1 << SPARE_BITS * district for district, count in counts.items())
