# One mcts against three heuristic, on each preset.
title: Search on each preset
seed: 4
games: 400
agents:
  mcts: {type: mcts, simulations: 1000}
  heuristic: {type: heuristic}
challenger: mcts
sweep:
  game:
    cast: [first_game, ambitious_aristocrats, cunning_agents, illustrious_emissaries, devious_dignitaries,
           tenacious_delegates, vicious_nobles]
same_deals: false
