# The network v2: from random weights, with no opponent but itself. Its first stage is at the end of this file.
seed: 1
samples: 1_050_000_000
tables: [
  # Each table gets one game in 97, and {} is the default one: four players and first_game.
  {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {},
  {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {},

  {players: 2}, {players: 3}, {players: 3}, {players: 3},
  {players: 5}, {players: 5}, {players: 5},
  {players: 6}, {players: 6}, {players: 6}, {players: 6},
  {players: 7}, {players: 7}, {players: 7}, {players: 7}, {players: 7},
  {players: 8}, {players: 8}, {players: 8}, {players: 8},

  {cast: ambitious_aristocrats}, {cast: ambitious_aristocrats}, {cast: ambitious_aristocrats},
  {cast: cunning_agents}, {cast: cunning_agents}, {cast: cunning_agents}, {cast: cunning_agents},
  {cast: illustrious_emissaries}, {cast: illustrious_emissaries}, {cast: illustrious_emissaries},
  {cast: devious_dignitaries}, {cast: devious_dignitaries}, {cast: devious_dignitaries}, {cast: devious_dignitaries},
  {cast: tenacious_delegates}, {cast: tenacious_delegates}, {cast: tenacious_delegates},
  {cast: vicious_nobles}, {cast: vicious_nobles}, {cast: vicious_nobles},

  {players: 2, cast: random, uniques: random}, {players: 2, cast: random, uniques: random},
  {players: 3, cast: random, uniques: random}, {players: 3, cast: random, uniques: random},
  {players: 4, cast: random, uniques: random}, {players: 4, cast: random, uniques: random, rules: character_guide},
  {players: 5, cast: random, uniques: random}, {players: 5, cast: random, uniques: random, rules: basic_guide},
  {players: 6, cast: random, uniques: random}, {players: 7, cast: random, uniques: random},
  {players: 8, cast: random, uniques: random},

  {house_rules: {first_bonus: 0, gather_cards: 3}},
  {house_rules: {first_bonus: 10}},
  {house_rules: {first_bonus: 20, completion_bonus: 10}},
  {house_rules: {types_bonus: 0, completion_bonus: 0, warlord_discount: 3}},
  {house_rules: {types_bonus: 12, starting_cards: 6}},
  {house_rules: {city_size: 5}},
  {house_rules: {city_size: 9, starting_gold: 6, warlord_discount: 0}},
  {house_rules: {gather_gold: 3}},
  {house_rules: {gather_gold: 1, gather_cards: 1, city_size: 6, first_bonus: 7}},
  {house_rules: {districts: {palace: {points: 9}, temple: {points: 3}, tavern: {cost: 2}, fortress: {cost: 3, copies: 5}}}},
  {house_rules: {districts: {manor: {cost: 2, copies: 2}, cathedral: {cost: 7}, harbor: {points: 7, copies: 6}, prison: {points: 0}}}},
  {players: 3, house_rules: {characters_each: 1, city_size: 7, types_bonus: 6, starting_gold: 0}},
  {players: 5, cast: random, uniques: random, house_rules: {gather_gold: 4, first_bonus: 14, starting_cards: 2}},
  {players: 2, max_rounds: 4, house_rules: {characters_each: 1, fixed_length: 1, city_size: 4}},
]
encoding: sparse_v2
network: {type: sparse, hidden: [256, 128, 128]}
algorithm: {type: mmd, magnet_rate: 0}

envs: 97
rollout: 131072
minibatch: 65536
importance_sampling: 0.25
optimizer: whitened
learning_rate: {start: 0.0011, end: 0}
momentum: 0.3
max_grad_norm: 0.5
entropy: {start: 0.012, end: 0}
# A rival gains by foreseeing these, so they stay mixed to the end.
entropy_for:
  pick: {start: 0.03, end: 0.015}
  discard: {start: 0.03, end: 0.015}
  name: 0.05
gae_lambda: 0.72
value_weight: 1.5

evaluation: {opponents: [heuristic], games: 4000, every: 50_000_000}
checkpoint_every: 20_000_000
keep_every: 100_000_000
device: cpu
threads: 1

# It explores more, is paid for points too, and plays the default table more often.
first_stage:
  samples: 1_150_000_000
  score_bonus: {start: 0.03, end: 0}
  envs: 80
  gae_lambda: 0.85
  learning_rate: {start: 0.002, end: 0}
  entropy: {start: 0.03, end: 0.005}
  entropy_for: {pick: {start: 0.05, end: 0.025}, discard: {start: 0.05, end: 0.025}, name: 0.05}
  tables: [
    {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {},
    {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {},

    {players: 2}, {players: 2}, {players: 3}, {players: 5}, {players: 6}, {players: 7}, {players: 8},

    {cast: ambitious_aristocrats}, {cast: ambitious_aristocrats}, {cast: cunning_agents}, {cast: cunning_agents},
    {cast: illustrious_emissaries}, {cast: illustrious_emissaries}, {cast: devious_dignitaries},
    {cast: devious_dignitaries}, {cast: tenacious_delegates}, {cast: tenacious_delegates}, {cast: vicious_nobles},
    {cast: vicious_nobles},

    {players: 2, cast: random, uniques: random}, {players: 2, cast: random, uniques: random},
    {players: 3, cast: random, uniques: random}, {players: 3, cast: random, uniques: random},
    {players: 4, cast: random, uniques: random}, {players: 4, cast: random, uniques: random, rules: character_guide},
    {players: 5, cast: random, uniques: random}, {players: 5, cast: random, uniques: random, rules: basic_guide},
    {players: 6, cast: random, uniques: random}, {players: 7, cast: random, uniques: random},
    {players: 8, cast: random, uniques: random},

    {house_rules: {first_bonus: 0, gather_cards: 3}},
    {house_rules: {first_bonus: 10}},
    {house_rules: {first_bonus: 20, completion_bonus: 10}},
    {house_rules: {types_bonus: 0, completion_bonus: 0, warlord_discount: 3}},
    {house_rules: {types_bonus: 12, starting_cards: 6}},
    {house_rules: {city_size: 5}},
    {house_rules: {city_size: 9, starting_gold: 6, warlord_discount: 0}},
    {house_rules: {gather_gold: 3}},
    {house_rules: {gather_gold: 1, gather_cards: 1, city_size: 6, first_bonus: 7}},
    {house_rules: {districts: {palace: {points: 9}, temple: {points: 3}, tavern: {cost: 2}, fortress: {cost: 3, copies: 5}}}},
    {house_rules: {districts: {manor: {cost: 2, copies: 2}, cathedral: {cost: 7}, harbor: {points: 7, copies: 6}, prison: {points: 0}}}},
    {players: 3, house_rules: {characters_each: 1, city_size: 7, types_bonus: 6, starting_gold: 0}},
    {players: 5, cast: random, uniques: random, house_rules: {gather_gold: 4, first_bonus: 14, starting_cards: 2}},
    {players: 2, max_rounds: 4, house_rules: {characters_each: 1, fixed_length: 1, city_size: 4}},
  ]
