"""Opponents written in Python, and a learner that plays at random."""


class First:
    def act(self, view, rng):
        return view.legal_actions()[0]


class Dice:
    def act(self, view, rng):
        return rng.choice(view.legal_actions())


class Loyal(Dice):
    """Fails if it is ever shown a seat or a game other than the one that it was reset for."""

    def reset(self, seat, options):
        self.seat, self.events = seat, []

    def act(self, view, rng):
        events = view.events()
        assert (view.seat, view.actor, events[: len(self.events)]) == (self.seat, self.seat, self.events)
        self.events = events
        return super().act(view, rng)


class Batched(Dice):
    def __init__(self):
        self.sizes = []

    def act_batch(self, views, rngs):
        self.sizes.append(len(views))
        return list(map(self.act, views, rngs))

    def act(self, view, rng):
        return super().act(view, rng)


class Cheat:
    def act(self, view, rng):
        return "build the moon"
