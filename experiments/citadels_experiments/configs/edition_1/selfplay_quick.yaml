# A few minutes on one core, from random weights, with no opponent but itself.
seed: 1
samples: 30_000_000
game: {players: 4, cast: first_game}
encoding: sparse
network: {type: sparse, hidden: [128, 128]}
score_bonus: {start: 0.06, end: 0}

envs: 512
rollout: 32768
minibatch: 4096
advantage_filter: 0.5
learning_rate: {start: 0.0015, end: 0}
entropy: {start: 0.1, end: 0.02}
gae_lambda: 0.85
value_weight: 1.5

evaluation: {opponents: [heuristic], games: 2000, every: 5_000_000}
checkpoint_every: 5_000_000
device: cpu
threads: 1
