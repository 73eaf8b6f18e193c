"""Helpers for putting users' words into messages."""

import difflib
from collections.abc import Iterable


def printable(text: str) -> str:
    """Spell out control characters, newlines aside, so that a terminal shows them and does not obey them."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence or two that give the nearest valid spelling of `word`, and all the choices."""
    names = list(choices)
    nearest = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choices: {', '.join(names) or 'none'}."
