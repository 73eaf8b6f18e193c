# Four heuristic bots play to seven or eight districts, with the Monument at its printed cost of 4 or dearer.
# The report gives each setting's length and scores, and the edge of each seat and card.
title: Eight districts, and a dearer Monument
seed: 2040
games: 30000
game: {players: 4, cast: random, uniques: cunning_agents}
agents: [heuristic]
table: [heuristic, heuristic, heuristic, heuristic]
sweep:
  game:
    house_rules:
      city_size: [7, 8]
      districts: {monument: {cost: [4, 5, 6]}}
