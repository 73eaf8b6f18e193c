# The shipped network under five sets of house rules, none of which is a table of its training.
title: The shipped network under house rules
seed: 6111
games: 4000
agents: [ppo, heuristic, v1]
challenger: ppo
sweep:
  game:
    house_rules: [{first_bonus: 16}, {types_bonus: 15}, {gather_gold: 4, city_size: 9}, {gather_gold: 5},
                  {city_size: 5, first_bonus: 12}]
same_deals: false
