# About two minutes on one core, from random weights, for the four-player first game.
seed: 1
samples: 4_000_000
game: {players: 4, cast: first_game}
encoding: universal
network: {type: mlp, hidden: [128, 128]}
league: {self: 0.75, greedy: 0.25}
score_bonus: {start: 0.1, end: 0.03}

envs: 256
rollout: 16384
minibatch: 1024
epochs: 1
learning_rate: {start: 0.003, end: 0}
entropy: {start: 0.06, end: 0.01}
gae_lambda: 0.8

evaluation: {opponents: [greedy], games: 1000, every: 500_000}
device: cpu
threads: 1
