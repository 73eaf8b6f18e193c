# One mcts with 100 simulations against a table of heuristic, at other sizes than four.
title: Search at other table sizes
seed: 7
games: 400
agents:
  mcts: {type: mcts, simulations: 100}
  heuristic: {type: heuristic}
challenger: mcts
sweep:
  game:
    players: [2, 3, 6, 8]
same_deals: false
