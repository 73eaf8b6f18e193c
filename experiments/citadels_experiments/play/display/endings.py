"""How a recorded game ended, once forfeits and the limit on rounds are counted."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from citadels_env import Replay
from citadels_env.catalogue.cards import CARDS
from citadels_env.replays import Frame


class Finale(NamedTuple):
    winner: int | None
    order: list[int]
    """The seats, from first place to last."""
    verdict: str
    remarks: list[str]


def forfeits(replay: Replay) -> dict[int, int]:
    """For each seat that a tournament forfeited, the step from which it was played at random."""
    steps: dict[int, int] = {}
    for step, frame in enumerate(replay.frames):
        note = frame.note if isinstance(frame.note, dict) else {}
        if isinstance(listed := note.get("forfeits"), list):
            seats = [seat for seat in range(len(replay.names)) if seat in listed]
        else:  # The first release noted only a sentence that begins with the bot's name, mostly at that seat's move.
            named = [seat for seat, name in enumerate(replay.names) if str(note.get("fault")).startswith(f"{name} ")]
            seats = [frame.seat] if frame.seat in named else named[:1]
        steps = dict.fromkeys(seats, step) | steps
    return steps


def ending(frame: Frame, names: Sequence[str], forfeited: Collection[int] = ()) -> Finale | None:
    """None unless the game ends in this frame."""
    scores = {event.seat: event.amount for event in frame.events if event.kind == "score"}
    first = next((event.seat for event in frame.events if event.kind == "win"), None)
    if first is None:
        return None
    revealed = frame.position.get("turn", {}).get("revealed") or [[] for _ in names]

    def standing(seat: int) -> tuple[bool, bool, int, int]:
        rank = max((CARDS[name].number or 0 for name in revealed[seat] if name in CARDS), default=0)
        return seat not in forfeited, seat == first, scores.get(seat, 0), rank

    winner, *others = order = sorted(range(len(names)), key=standing, reverse=True)
    remarks = [f"{names[seat]} forfeited, and is placed last." for seat in sorted(forfeited)]
    is_fixed_length = frame.position.get("house_rules", {}).get("fixed_length")
    if not (is_fixed_length or any(player.get("completed") for player in frame.position["players"])):
        remarks.append(f"The limit on rounds ended the game after round {frame.position['round']}.")
    if winner in forfeited:
        return Finale(None, order, "Nobody wins.", remarks)
    if any(scores.get(seat) == scores.get(winner) and seat not in forfeited for seat in others):
        remarks.append("The higher rank in the last round breaks the tie.")
    return Finale(winner, order, f"{names[winner]} wins with {scores.get(winner, 0)} points.", remarks)
