"""Players and actions, in words."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from citadels_env.catalogue.cards import CARDS
from citadels_env.common.names import find_name, suggest
from citadels_env.render.questions import named_card, named_seat
from citadels_experiments._support.text import printable
from citadels_experiments.errors import UserError

MAX_NAME = 40
_AROUND_A_DIFFERENCE = 7  # letters kept on each side


def one_line(text: object) -> str:
    return printable(str(text)).replace("\n", "\\n")


def seat_names(names: Sequence[object]) -> list[str]:
    """Names that are safe to print and that tell the seats apart."""
    lines = [one_line(name).strip() or f"Player {seat}" for seat, name in enumerate(names)]
    short = [name if len(name) <= MAX_NAME else _shortened(name, lines) for name in lines]
    return [f"{name} ({seat})" if short.count(name) > 1 else name for seat, name in enumerate(short)]


def _shortened(name: str, names: Sequence[str]) -> str:
    """The start of a long name, and each later place at which it parts from another name."""
    forks = {_first_difference(name, other) for other in names if other != name}
    late = [fork for fork in forks if fork > MAX_NAME // 2]
    kept = set(range(MAX_NAME // 4 if late else MAX_NAME - 3))
    kept |= {at for fork in late for at in range(fork - _AROUND_A_DIFFERENCE, fork + _AROUND_A_DIFFERENCE)}
    return "".join(letter if at in kept else "..." * (at - 1 in kept) for at, letter in enumerate(name))


def _first_difference(name: str, other: str) -> int:
    return next(at for at, (one, two) in enumerate(zip_longest(name, other)) if one != two)


def find_seat(given: object, names: Sequence[str]) -> int:
    """The seat with this number or, in any case and spacing, this name. `seat 1` and `named 1` say which is meant."""
    text = one_line(given).strip()
    by_name, by_number = _seat_named(text, names), _seat_numbered(text, names)
    if None not in (by_name, by_number) and by_name != by_number:
        raise UserError(
            f"{text!r} is a player's name, and also the seat of {names[by_number or 0]!r} (seats count from 0). "
            f"Write `named {text}` or `seat {text}`."
        )
    word, _, rest = text.partition(" ")
    spelt_out = {"named": _seat_named, "seat": _seat_numbered}.get(word.lower())
    for seat in (by_name, by_number, spelt_out and spelt_out(rest.strip(), names)):
        if seat is not None:
            return seat
    raise UserError(f"no player is {given!r}. {suggest(text, names)} Or give a seat from 0 to {len(names) - 1}.")


def _seat_named(text: str, names: Sequence[str]) -> int | None:
    name = find_name(text, names)
    return None if name is None else names.index(name)


def _seat_numbered(text: str, names: Sequence[str]) -> int | None:
    number = re.fullmatch(r"0*(\d)(?:\.0?)?", text)
    return int(number[1]) if number and int(number[1]) < len(names) else None


def score_label(line: str) -> str:
    """The heading of one of `Game.score_lines`."""
    return CARDS[line].title if line in CARDS else line.replace("_", " ").capitalize()


def action_words(action: str, chooser: int, names: Sequence[str]) -> str:
    """An action's name, with cards and seats as people call them."""
    if (seat := named_seat(action, chooser, len(names))) is not None:
        return names[seat]
    if card := named_card(action):
        return action.removesuffix(card) + CARDS[card].title
    return one_line(action)
