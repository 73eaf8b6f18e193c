# The shipped network against a table of the first one, at each size but four, which ppo_v0_casts has.
title: The shipped network against v0 at each table size
seed: 6107
games: 4000
agents: [ppo, v0]
challenger: ppo
sweep:
  game:
    players: [2, 3, 5, 6, 7, 8]
same_deals: false
