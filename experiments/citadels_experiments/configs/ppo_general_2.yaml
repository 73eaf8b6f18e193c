# The second stage of the network v0, after `citadels train ppo_general`.
seed: 2
samples: 68_000_000
start_from: runs/ppo_general/model.safetensors
tables:
  - {players: 2, cast: random, uniques: random}
  - {players: 3, cast: random, uniques: random}
  - {players: 4, cast: random, uniques: random}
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
  - {players: 3}
  - {players: 5}
  - {players: 6}
  - {players: 7}
  - {players: 8}
  # A quarter of the rows play the default game.
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
encoding: universal
network: {type: shared, hidden: [256, 256]}
league: {self: 0.3, past: 0.06, heuristic: 0.62, greedy: 0.02}
snapshots: {every: 5_000_000, keep: 8}
score_bonus: {start: 0.03, end: 0}

envs: 1200
rollout: 65536
minibatch: 2048
learning_rate: {start: 0.0007, end: 0}
entropy: {start: 0.035, end: 0.006}
gae_lambda: 0.85

evaluation: {opponents: [heuristic, greedy], games: 2000, every: 5_000_000}
checkpoint_every: 2_000_000
