"""The choice that a typed line means."""

import difflib
import re
from collections.abc import Sequence

from citadels_experiments.play.terminal.menu import MenuItem


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold().replace("'", ""))


def meant(line: str, menu: Sequence[MenuItem]) -> MenuItem:
    """The choice with this number, or the only one that has these words. A ValueError says what else to type."""
    typed, numbers = _words(line), {str(number): choice for number, choice in enumerate(menu, 1)}
    if line.strip(" .)") in numbers:
        return numbers[line.strip(" .)")]
    matches = [choice for choice in menu if typed == _words(choice.words)]
    if not matches and any(not word.isdigit() for word in typed):
        matches = [choice for choice in menu if set(typed) <= set(_words(choice.words))]
    if len(matches) == 1:
        return matches[0]
    spellings = {text: c for c in menu for text in (c.words.casefold(), c.words.casefold().partition(" ")[2]) if text}
    near = matches or [spellings[text] for text in difflib.get_close_matches(line.casefold(), spellings, n=1)]
    guess = " or ".join(f"{menu.index(choice) + 1} ({choice.words})" for choice in near)
    advice = f"Did you mean {guess}?" if near else f"Type a number from 1 to {len(menu)}, or help."
    raise ValueError(f"{'That fits several choices' if matches else 'That is not a choice'}. {advice}")
