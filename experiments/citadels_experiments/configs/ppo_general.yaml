# One network for every cast and table size. It takes hours on a CPU, and resumes if stopped.
seed: 1
samples: 300_000_000
game: {cast: random, uniques: random}
tables:
  - {players: 2}
  - {players: 3}
  - {players: 4}
  - {players: 5}
  - {players: 6}
  - {players: 7}
  - {players: 8}
  - {players: 4, cast: first_game, uniques: first_game}
encoding: universal
network: {type: shared, hidden: [256, 256]}
league: {self: 0.6, past: 0.2, greedy: 0.2}
snapshots: {every: 5_000_000, keep: 16}
score_bonus: {start: 0.1, end: 0}

envs: 512
rollout: 65536
minibatch: 2048
learning_rate: {start: 0.002, end: 0}
entropy: {start: 0.05, end: 0.01}
gae_lambda: 0.8

evaluation: {opponents: [greedy], games: 2000, every: 5_000_000}
checkpoint_every: 2_000_000
