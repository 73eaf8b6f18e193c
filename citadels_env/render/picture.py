"""A table as a picture, for `rgb_array` rendering. It reads nothing but the public table and a view's own secrets."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from citadels_env._tables.seat_table import SeatTable
from citadels_env._tables.table import PublicFacts
from citadels_env.catalogue.cards import Card, cards_for, with_coins
from citadels_env.common.names import title

_Card = tuple[Card, int, bool]  # A district, the coins on it, and whether it has just been drawn.

# In pixels. The picture's sides are multiples of 16, which video encoders need.
_WIDTH, _HEADER, _ROW, _GAP = 1152, 112, 80, 8
_CARDS_LEFT, _CARD_WIDTH, _NARROWEST_CARD = 272, 94, 64

_PAPER, _PANEL, _ACTIVE, _INK, _FAINT = "#f4f1ea", "#e6e1d5", "#fffdf6", "#22211f", "#6b675e"
_TYPE_COLOURS = {
    "noble": "#f0cf65",
    "religious": "#93bce8",
    "trade": "#9bd19a",
    "military": "#eb9a8f",
    "unique": "#c5a8e0",
}


def draw(table: PublicFacts) -> np.ndarray:
    """[height, width, 3] bytes. The size depends only on the number of players, and on whether it is a view."""
    rows = table.players + isinstance(table, SeatTable)
    image = Image.new("RGB", (_WIDTH, _HEADER + rows * _ROW), _PAPER)
    pen, facts = ImageDraw.Draw(image), cards_for(table.options)
    _draw_header(pen, table)
    _draw_cast(pen, table)
    for seat in range(table.players):
        built = with_coins(table.cities[seat], table.beautified[seat])
        city = [(facts[name], int(coin), False) for name, coin in built]
        _draw_row(pen, seat, _seat_lines(table, seat), city, active=seat in (table.actor, table.winner))
    if isinstance(table, SeatTable):
        own = ", ".join(map(title, table.characters)) or "No character"
        cards = [(facts[name], 0, True) for name in table.drawn] + [(facts[name], 0, False) for name in table.hand]
        key = "Outlined: just drawn" if table.drawn else ""
        _draw_row(pen, table.players, ("Your hand", own, key), cards, active=False)
    return np.array(image)


@lru_cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


@lru_cache(maxsize=2048)
def _lettering(text: str, size: int, width: int) -> Image.Image:
    """The text as a mask, made smaller until it fits. Most of a frame's text was in the frame before."""
    while size > 7 and _font(size).getlength(text) > width:
        size -= 1
    mask = Image.new("L", (int(_font(size).getlength(text)) + 1, size * 3 // 2))
    ImageDraw.Draw(mask).text((0, 0), text, 255, _font(size))
    return mask


def _write(pen: ImageDraw.ImageDraw, x: int, y: int, text: str, size: int, width: int, colour: str = _INK) -> None:
    pen.bitmap((x, y), _lettering(text, size, width), colour)


def _draw_header(pen: ImageDraw.ImageDraw, table: PublicFacts) -> None:
    if table.is_over:
        status = f"Player {table.winner} wins{' at the round cap' if table.truncated else ''}"
    else:
        status = f"Player {table.actor} decides: {table.decision.replace('_', ' ')}"
    piles = {"Tax pot": table.tax_pot, "Under the Museum": table.museum_size}
    facts = [f"Deck {table.deck_size}", *(f"{name} {count}" for name, count in piles.items() if count)]
    _write(pen, 2 * _GAP, 10, f"Round {table.round}", 22, _CARDS_LEFT)
    _write(pen, _CARDS_LEFT, 13, status, 18, 520)
    _write(pen, _CARDS_LEFT + 540, 16, "    ".join(facts), 15, 320, _FAINT)


def _draw_cast(pen: ImageDraw.ImageDraw, table: PublicFacts) -> None:
    marks: dict[str, Sequence[str | None]] = {
        "face up": table.face_up,
        "killed": [table.killed],
        "bewitched": [table.bewitched],
        "robbed": [table.robbed],
        "warrant": table.warrants,
        "threat": table.threats,
    }
    pitch = (_WIDTH - _GAP) // len(table.cast)
    for index, (rank, name) in enumerate(table.cast_by_rank.items()):
        left, width = _GAP + index * pitch, pitch - _GAP
        called, out = name == table.called and not table.is_over, name in (*table.face_up, table.killed)
        fill, outline = (_ACTIVE, _INK) if called else (_PAPER if out else _PANEL, _PANEL)
        pen.rounded_rectangle((left, 46, left + width, _HEADER - 2 * _GAP), 6, fill, outline, 2)
        _write(pen, left + _GAP, 52, f"{rank} {title(name)}", 15, width - 2 * _GAP, _FAINT if out else _INK)
        notes = ", ".join(mark for mark, marked in marks.items() if name in marked)
        _write(pen, left + _GAP, 74, notes, 13, width - 2 * _GAP, "#9c2f22")


def _seat_lines(table: PublicFacts, seat: int) -> tuple[str, str, str]:
    marks = {
        "you": isinstance(table, SeatTable) and seat == table.seat,
        "crown": seat == table.crown,
        "protected": seat in table.protected,
    }
    notes = ", ".join(mark for mark, applies in marks.items() if applies)
    counts = f"{table.stashes[seat]} gold, {table.hand_sizes[seat]} in hand"
    if table.final_scores:
        counts += f", {table.final_scores[seat]} points"
    shown = [*map(title, table.revealed[seat]), *(["city completed"] if table.completed[seat] else [])]
    return f"Player {seat}{f' ({notes})' if notes else ''}", counts, ", ".join(shown)


def _draw_row(pen: ImageDraw.ImageDraw, row: int, lines: tuple[str, ...], cards: list[_Card], active: bool) -> None:
    top = _HEADER + row * _ROW
    fill, outline = (_ACTIVE, _INK) if active else (_PANEL, _PANEL)
    pen.rounded_rectangle((_GAP, top, _WIDTH - _GAP, top + _ROW - _GAP), 6, fill, outline, 2)
    for line, y, size in zip(lines, (6, 29, 48), (17, 14, 14), strict=True):
        _write(pen, 2 * _GAP, top + y, line, size, _CARDS_LEFT - 3 * _GAP)
    room = _WIDTH - _CARDS_LEFT - _GAP
    pitch = max(_NARROWEST_CARD, min(_CARD_WIDTH, room // max(len(cards), 1)))
    shown = cards if len(cards) * pitch <= room else cards[: room // pitch - 1]
    for index, card in enumerate(shown):
        _draw_card(pen, _CARDS_LEFT + index * pitch, top + 5, pitch - 5, *card)
    if len(shown) < len(cards):
        _write(pen, _CARDS_LEFT + len(shown) * pitch, top + 28, f"+{len(cards) - len(shown)} more", 14, pitch)


def _draw_card(pen: ImageDraw.ImageDraw, left: int, top: int, width: int, card: Card, coins: int, drawn: bool) -> None:
    kind, inside = str(card.type), width - 10
    pen.rounded_rectangle((left, top, left + width, top + 62), 5, _TYPE_COLOURS[kind], _INK if drawn else None, 2)
    cost = "-" if card.number is None else f"{card.number}{'+1' * coins}"
    _write(pen, left + 5, top + 2, f"{cost} {kind}", 13, inside)
    first, _, second = card.title.rpartition(" ")
    _write(pen, left + 5, top + 25, first, 14, inside)
    _write(pen, left + 5, top + 41, second, 14, inside)
