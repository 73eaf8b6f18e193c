# The shipped network against a table of the one before it, at each size but four, which ppo_v1_casts has.
title: The shipped network against v1 at each table size
seed: 6113
games: 4000
agents: [ppo, v1]
challenger: ppo
sweep:
  game:
    players: [2, 3, 5, 6, 7, 8]
same_deals: false
