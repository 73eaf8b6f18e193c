"""Bots as users write them, good and bad. Tests name this file in their configs."""

import ctypes
import os
import random
import signal
import time
from pathlib import Path


class Plain:
    def __init__(self, pause=0.0):
        self.pause = pause

    def act(self, view, rng):
        if self.pause:
            time.sleep(self.pause)
        legal = view.legal_actions()
        builds = [action for action in legal if str(action).startswith("build")]
        return builds[0] if builds else legal[rng.integers(len(legal))]


class Careless(Plain):
    """Prints, answers with names, and ignores the generator that it is given."""

    def act(self, view, rng):
        if view.round == 1:
            print("thinking")
        return str(random.choice(view.legal_actions()))


class Seated(Plain):
    def reset(self, seat, options):
        self.seat = seat

    def act(self, view, rng):
        assert view.seat == self.seat
        return super().act(view, rng)

    def policy(self, view):
        return {str(action): 1 / len(view.legal_actions()) for action in view.legal_actions()}


class Batched(Plain):
    def __init__(self, log_file):
        super().__init__()
        self.log = Path(log_file)

    def act_batch(self, views, rngs):
        with self.log.open("a") as file:
            print(len(views), file=file)
        return [self.act(view, rng) for view, rng in zip(views, rngs, strict=True)]


class Faulty(Plain):
    """Goes wrong in round 2, when it sits in seat 1."""

    def __init__(self, fault):
        super().__init__()
        self.fault = fault

    def act(self, view, rng):
        if view.round == 2 and view.seat == 1:
            return getattr(self, self.fault)()
        return super().act(view, rng)

    def raises(self):
        return 1 / 0

    def exits(self):
        raise SystemExit(0)

    def illegal(self):
        return "build the moon"

    def nothing(self):
        return None

    def loops(self):
        while True:
            pass

    def sticks_in_native_code(self):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        ctypes.PyDLL(None).sleep(1000)  # holding the GIL

    def crashes(self):
        os._exit(9)


class FaultyInBatches(Faulty):
    def act_batch(self, views, rngs):
        return [self.act(view, rng) for view, rng in zip(views, rngs, strict=True)]


class KilledOnce(Plain):
    """Its process dies once, as when the system runs out of memory."""

    def __init__(self, marker):
        super().__init__()
        self.marker = Path(marker)

    def act(self, view, rng):
        if view.round == 3 and view.seat == 1 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().act(view, rng)
