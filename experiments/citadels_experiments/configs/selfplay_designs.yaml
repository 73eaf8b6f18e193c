# What each of the three main choices behind the network v2 is worth, in short runs at one table.
title: The design of v2
train: selfplay_quick
set: {samples: 12_000_000, evaluation: {games: 500, every: 4_000_000}}
variants:
  all three: {}
  first encoding: {encoding: sparse}
  adam: {optimizer: adam}
  advantage filter: {importance_sampling: 1, advantage_filter: 0.25}
seeds: [1, 2, 3]
opponents: [heuristic, v1]
games: 8000
