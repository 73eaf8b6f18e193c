# The shipped network against three heuristic bots, on each preset.
title: The shipped network on each preset
seed: 6101
games: 4000
agents: [ppo, heuristic]
challenger: ppo
sweep:
  game:
    cast: [first_game, ambitious_aristocrats, cunning_agents, illustrious_emissaries, devious_dignitaries,
           tenacious_delegates, vicious_nobles]
same_deals: false
