# A few minutes on one core, from random weights, with no opponent but itself.
seed: 1
samples: 66_000_000
game: {players: 4, cast: first_game}
encoding: sparse_v2
network: {type: sparse, hidden: [128, 128]}
score_bonus: {start: 0.06, end: 0}

envs: 512
rollout: 65536
minibatch: 0.25
importance_sampling: 0.25
optimizer: whitened
learning_rate: {start: 0.003, end: 0}
momentum: 0.5
max_grad_norm: 0.5
entropy: {start: 0.04, end: 0.005}
entropy_for: {pick: {start: 0.07, end: 0.01}, name: {start: 0.08, end: 0.03}}
gae_lambda: 0.85
value_weight: 1.5

evaluation: {opponents: [heuristic], games: 2000, every: 6_000_000}
checkpoint_every: 6_000_000
device: cpu
threads: 1
