# One mcts with 100 simulations against three heuristic.
title: Search with 100 simulations
seed: 5
games: 1000
agents:
  mcts: {type: mcts, simulations: 100}
  heuristic: {type: heuristic}
challenger: mcts
