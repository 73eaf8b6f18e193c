# One heuristic against three greedy, and against three random, on each preset.
title: The heuristic on each preset
seed: 1
games: 4000
agents: [heuristic, greedy, random]
challenger: heuristic
sweep:
  game:
    cast: [first_game, ambitious_aristocrats, cunning_agents, illustrious_emissaries, devious_dignitaries,
           tenacious_delegates, vicious_nobles]
same_deals: false
