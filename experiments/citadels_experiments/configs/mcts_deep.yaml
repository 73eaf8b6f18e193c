# One mcts with 10,000 simulations against three heuristic.
title: Search with 10,000 simulations
seed: 6
games: 200
agents:
  mcts: {type: mcts, simulations: 10_000}
  heuristic: {type: heuristic}
challenger: mcts
