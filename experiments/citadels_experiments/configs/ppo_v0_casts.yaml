# The shipped network against three of the first one, which it never met in training, on each preset.
title: The shipped network against v0 on each preset
seed: 6106
games: 4000
agents: [ppo, v0]
challenger: ppo
sweep:
  game:
    cast: [first_game, ambitious_aristocrats, cunning_agents, illustrious_emissaries, devious_dignitaries,
           tenacious_delegates, vicious_nobles]
same_deals: false
