# The network v2: from random weights, with no opponent but itself, in three stages. The last one comes first.
seed: 1
samples: 140_000_000
tables: [
  {share: 34},  # four players and first_game
  {players: 2, share: 6}, {players: 3, share: 2}, {players: 5, share: 3},
  {players: 6, share: 3}, {players: 7, share: 4}, {players: 8, share: 4},
  {cast: ambitious_aristocrats, share: 3}, {cast: cunning_agents, share: 3},
  {cast: illustrious_emissaries, share: 3}, {cast: devious_dignitaries, share: 5},
  {cast: tenacious_delegates, share: 3}, {cast: vicious_nobles, share: 3},
  &t1 {players: 2, cast: random, uniques: random},
  &t2 {players: 2, cast: random, uniques: random},
  &t3 {players: 3, cast: random, uniques: random},
  &t4 {players: 3, cast: random, uniques: random},
  &t5 {players: 4, cast: random, uniques: random},
  &t6 {players: 4, cast: random, uniques: random, rules: character_guide},
  &t7 {players: 5, cast: random, uniques: random},
  &t8 {players: 5, cast: random, uniques: random, rules: basic_guide},
  &t9 {players: 6, cast: random, uniques: random},
  &t10 {players: 7, cast: random, uniques: random},
  &t11 {players: 8, cast: random, uniques: random},
  &t12 {house_rules: {first_bonus: 0, gather_cards: 3}},
  &t13 {house_rules: {first_bonus: 10}},
  &t14 {house_rules: {first_bonus: 20, completion_bonus: 10}},
  &t15 {house_rules: {types_bonus: 0, completion_bonus: 0, warlord_discount: 3}},
  &t16 {house_rules: {types_bonus: 12, starting_cards: 6}},
  &t17 {house_rules: {city_size: 5}},
  &t18 {house_rules: {city_size: 9, starting_gold: 6, warlord_discount: 0}},
  &t19 {house_rules: {gather_gold: 3}},
  &t20 {house_rules: {gather_gold: 1, gather_cards: 1, city_size: 6, first_bonus: 7}},
  &t21 {house_rules: {districts: {palace: {points: 9}, temple: {points: 3}, tavern: {cost: 2}, fortress: {cost: 3, copies: 5}}}},
  &t22 {house_rules: {districts: {manor: {cost: 2, copies: 2}, cathedral: {cost: 7}, harbor: {points: 7, copies: 6}, prison: {points: 0}}}},
  &t23 {players: 3, house_rules: {characters_each: 1, city_size: 7, types_bonus: 6, starting_gold: 0}},
  &t24 {players: 5, cast: random, uniques: random, house_rules: {gather_gold: 4, first_bonus: 14, starting_cards: 2}},
  &t25 {players: 2, max_rounds: 4, house_rules: {characters_each: 1, fixed_length: 1, city_size: 4}},
]
encoding: sparse_v2
network: {type: sparse, hidden: [256, 128, 128]}
algorithm: {type: mmd, magnet_rate: 0}

envs: 101
rollout: 131072
minibatch: 65536
importance_sampling: 0.25
optimizer: whitened
learning_rate: {start: 0.0007, end: 0}
momentum: 0.3
max_grad_norm: 0.5
entropy: 0
# A rival gains by foreseeing these, so they stay mixed to the end.
entropy_for: {pick: 0.008, discard: 0.008, name: 0.03}
gae_lambda: 0.94
value_weight: 1.5

evaluation: {opponents: [heuristic], games: 4000, every: 50_000_000}
checkpoint_every: 20_000_000
keep_every: 100_000_000
device: cpu
threads: 1

first_stage:
  samples: 1_050_000_000
  tables: [
    {share: 32},
    {players: 2}, {players: 3, share: 3}, {players: 5, share: 3},
    {players: 6, share: 4}, {players: 7, share: 5}, {players: 8, share: 4},
    {cast: ambitious_aristocrats, share: 3}, {cast: cunning_agents, share: 4},
    {cast: illustrious_emissaries, share: 3}, {cast: devious_dignitaries, share: 4},
    {cast: tenacious_delegates, share: 3}, {cast: vicious_nobles, share: 3},
    *t1, *t2, *t3, *t4, *t5, *t6, *t7, *t8, *t9, *t10, *t11, *t12, *t13,
    *t14, *t15, *t16, *t17, *t18, *t19, *t20, *t21, *t22, *t23, *t24, *t25,
  ]
  envs: 97
  learning_rate: {start: 0.0011, end: 0}
  entropy: {start: 0.012, end: 0}
  entropy_for: {pick: {start: 0.03, end: 0.015}, discard: {start: 0.03, end: 0.015}, name: 0.05}
  gae_lambda: 0.72

  first_stage:
    samples: 1_150_000_000
    tables: [
      {share: 36},
      {players: 2, share: 2}, {players: 3}, {players: 5},
      {players: 6}, {players: 7}, {players: 8},
      {cast: ambitious_aristocrats, share: 2}, {cast: cunning_agents, share: 2},
      {cast: illustrious_emissaries, share: 2}, {cast: devious_dignitaries, share: 2},
      {cast: tenacious_delegates, share: 2}, {cast: vicious_nobles, share: 2},
      *t1, *t2, *t3, *t4, *t5, *t6, *t7, *t8, *t9, *t10, *t11, *t12, *t13,
      *t14, *t15, *t16, *t17, *t18, *t19, *t20, *t21, *t22, *t23, *t24, *t25,
    ]
    score_bonus: {start: 0.03, end: 0}
    envs: 80
    learning_rate: {start: 0.002, end: 0}
    entropy: {start: 0.03, end: 0.005}
    entropy_for: {pick: {start: 0.05, end: 0.025}, discard: {start: 0.05, end: 0.025}, name: 0.05}
    gae_lambda: 0.85
