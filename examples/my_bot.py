"""A bot of your own. Run this file for one game, or `citadels tournament examples/my_bot.yaml --out runs/my_bot`."""

import numpy as np

from citadels_agents import make_agent
from citadels_env import Action, Game, View


class Builder:
    def act(self, view: View, rng: np.random.Generator) -> Action:
        wishes = ["gather gold" if view.hand else "gather cards", "take income", "use merchant", "build", "end turn"]
        for wish in wishes:
            if choices := [action for action in view.legal_actions() if str(action).startswith(wish)]:
                return choices[rng.integers(len(choices))]
        return view.legal_actions()[rng.integers(len(view.legal_actions()))]


if __name__ == "__main__":
    game, rng = Game(seed=7, players=4), np.random.default_rng(0)
    bots = [Builder(), *(make_agent("random") for _ in range(3))]
    while (seat := game.actor) is not None:
        game.step(bots[seat].act(game.view(seat), rng))
    print(f"Scores {game.scores}: seat {game.winner} wins.")
