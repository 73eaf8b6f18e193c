# The network v1: from random weights, with no opponent but itself.
seed: 1
samples: 600_000_000
tables:
  - {players: 2, cast: random, uniques: random}
  - {players: 2, cast: random, uniques: random}
  - {players: 3, cast: random, uniques: random}
  - {players: 3, cast: random, uniques: random}
  - {players: 4, cast: random, uniques: random}
  - {players: 4, cast: random, uniques: random}
  - {players: 4, cast: random, uniques: random}
  - {players: 5, cast: random, uniques: random}
  - {players: 5, cast: random, uniques: random}
  - {players: 6, cast: random, uniques: random}
  - {players: 7, cast: random, uniques: random}
  - {players: 8, cast: random, uniques: random}
  - {cast: ambitious_aristocrats}
  - {cast: cunning_agents}
  - {cast: illustrious_emissaries}
  - {cast: devious_dignitaries}
  - {cast: tenacious_delegates}
  - {cast: vicious_nobles}
  - {players: 2}
  - {players: 3}
  - {players: 5}
  - {players: 6}
  - {players: 7}
  - {players: 8}
  # Two games in five are the default one.
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
encoding: sparse
network: {type: sparse, hidden: [256, 128, 128]}
score_bonus: {start: 0.03, end: 0}

envs: 400
rollout: 65536
minibatch: 8192
advantage_filter: 0.5
learning_rate: {start: 0.001, end: 0}
entropy: {start: 0.07, end: 0.01}
gae_lambda: 0.85
value_weight: 2

evaluation: {opponents: [heuristic], games: 2000, every: 25_000_000}
checkpoint_every: 10_000_000
keep_every: 50_000_000
device: cpu
threads: 1
