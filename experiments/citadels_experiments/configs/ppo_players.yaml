# The shipped network against a table of heuristic bots, at each size but four, which ppo_casts has.
title: The shipped network at each table size
seed: 6102
games: 4000
agents: [ppo, heuristic]
challenger: ppo
sweep:
  game:
    players: [2, 3, 5, 6, 7, 8]
same_deals: false
