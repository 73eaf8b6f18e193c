# The shipped network against three of the one before it, which it never met in training, on each preset.
title: The shipped network against v1 on each preset
seed: 6112
games: 4000
agents: [ppo, v1]
challenger: ppo
sweep:
  game:
    cast: [first_game, ambitious_aristocrats, cunning_agents, illustrious_emissaries, devious_dignitaries,
           tenacious_delegates, vicious_nobles]
same_deals: false
