# One heuristic against a table of greedy, at each size but four, which heuristic_casts has.
title: The heuristic at each table size
seed: 2
games: 4000
agents: [heuristic, greedy]
challenger: heuristic
sweep:
  game:
    players: [2, 3, 5, 6, 7, 8]
same_deals: false
