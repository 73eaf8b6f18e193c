"""A seat's whole past as a tensor, for games in which a round is simple."""

import math

import numpy as np

from citadels_env import GameOptions, View, observation_layout

# With these characters and the basic districts, the events below tell all that a seat has seen. Amounts follow from
# them, and in one round no seat has a choice about the same kind of event twice, except to build another district.
_CHARACTERS = {"assassin", "thief", "king", "merchant", "architect"}
_OF_CHARACTERS = ("face_up", "face_down", "pack", "pick", "discard_character", "silence", "reveal", "kill", "rob")
_OF_DISTRICTS = ("deal", "draw", "keep", "gain_cards", "build")
_PLAIN = ("gather_gold", "income_gold", "gain_gold", "win")

_PRESENT = ("decision", "turn", "seats")  # slices of the observation
_STEP = 1 / 32  # A round has at most about that many events.


def has_simple_rounds(options: GameOptions) -> bool:
    """True of the variants `tiny` and `mini`."""
    uniques = [options.numbers.copies[name] for name in options.fixed_uniques]
    return options.players == 2 and set(options.characters) <= _CHARACTERS and set(uniques) == {0}


class PastTensor:
    """Some slices of the `compact` observation, and then `events`: [round, own or the opponent's, column].

    Each kind of event has a column for its place in the round, or 0 if it did not happen, and a column for each card
    that it can name. That holds the number of copies, but for a build the place again.
    """

    def __init__(self, options: GameOptions) -> None:
        districts = [name for name, copies in options.numbers.copies.items() if copies]
        columns = [(kind, "") for kind in (*_OF_CHARACTERS, *_OF_DISTRICTS, *_PLAIN)]
        columns += [(kind, name) for kind in _OF_CHARACTERS for name in options.characters]
        columns += [(kind, name) for kind in _OF_DISTRICTS for name in districts]
        self._columns = {key: column for column, key in enumerate(columns)}
        slices = observation_layout("compact", **options.as_dict()).slices
        self._present = np.r_[tuple(slices[name] for name in _PRESENT)]
        size, shape = len(self._present), (options.max_rounds, 2, len(columns))
        self.tensor = np.zeros(size + math.prod(shape), np.float32)
        self.parts = {"present": self.tensor[:size], "events": self.tensor[size:].reshape(shape)}

    def write(self, view: View) -> None:
        """Into a tensor of zeros."""
        self.parts["present"][:] = view.observation("compact")[self._present]
        rows, place = self.parts["events"][0], 0.0
        for event in view.events():
            place += _STEP
            if event.kind == "round":
                rows, place = self.parts["events"][event.amount - 1], 0.0
            elif (event.kind, "") in self._columns:
                row = rows[int(event.seat != view.seat)]
                row[self._columns[event.kind, ""]] = place
                for card in filter(None, (event.subject, *event.characters, *event.secrets)):
                    row[self._columns[event.kind, card]] += place if event.kind == "build" else 1
