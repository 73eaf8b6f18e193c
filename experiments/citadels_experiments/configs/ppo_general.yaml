# The first stage of the network v0. Stop it at 52 million samples: `samples` only sets the pace of the schedules.
# ppo_general_2 goes on from its model.
seed: 1
samples: 140_000_000
game: {cast: random, uniques: random}
tables:
  - {players: 2}
  - {players: 3}
  - {players: 4}
  - {players: 5}
  - {players: 6}
  - {players: 7}
  - {players: 8}
  - {players: 4}
  - {players: 4, cast: first_game, uniques: first_game}
  - {players: 4, cast: first_game, uniques: first_game}
encoding: universal
network: {type: shared, hidden: [256, 256]}
warm_start: {teacher: heuristic, samples: 2_000_000}
league: {self: 0.62, past: 0.12, heuristic: 0.22, greedy: 0.04}
snapshots: {every: 5_000_000, keep: 12}
score_bonus: {start: 0.05, end: 0}

envs: 1000
rollout: 65536
minibatch: 2048
learning_rate: {start: 0.0012, end: 0}
entropy: {start: 0.04, end: 0.008}
gae_lambda: 0.85

evaluation: {opponents: [heuristic, greedy], games: 2000, every: 5_000_000}
checkpoint_every: 2_000_000
