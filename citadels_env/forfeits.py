"""What an environment does about an illegal action."""

import warnings

from citadels_env.actions import IllegalActionError
from citadels_env.common.names import lookup
from citadels_env.engine.payoffs import Reward


class Forfeits:
    """`illegal` is "raise" or "forfeit". `advice` goes with the one warning."""

    def __init__(self, illegal: str, advice: str) -> None:
        self.illegal = lookup(illegal, ("raise", "forfeit"), "value of `illegal`")
        self.count = 0
        self._advice = advice

    def refuse(self, reason: str, games: int = 1) -> None:
        """Raise for illegal actions, or count the games that they forfeit."""
        if self.illegal == "raise":
            raise IllegalActionError(reason) from None
        if not self.count:
            advice = f"{self._advice}; `forfeits` counts such games."
            warnings.warn(f"An illegal action forfeited a game. {advice} {reason}", stacklevel=3)
        self.count += games


def forfeit_reward(reward: Reward) -> float:
    """The worst that a game can pay, so that giving up never gains."""
    return 0.0 if reward == Reward.SCORE else -1.0
