# Each style against three of the default heuristic.
title: The heuristic's styles
seed: 3
games: 4000
agents: {styled: heuristic, balanced: heuristic}
challenger: styled
sweep:
  agents:
    styled: {style: [rusher, big_builder, hoarder, five_types, crown_seeker, aggressor]}
same_deals: false
