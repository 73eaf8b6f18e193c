# A few minutes on one core, from random weights, for the four-player first game.
seed: 1
samples: 6_000_000
game: {players: 4, cast: first_game}
encoding: compact
network: {type: mlp, hidden: [128, 128]}
league: {self: 1}
score_bonus: {start: 0.1, end: 0.03}

envs: 256
rollout: 16384
minibatch: 1024
epochs: 1
learning_rate: {start: 0.003, end: 0}
entropy: {start: 0.02, end: 0.002}
gae_lambda: 0.85

evaluation: {opponents: [greedy], games: 1000, every: 1_000_000}
device: cpu  # so small a network leaves a GPU nothing to do
