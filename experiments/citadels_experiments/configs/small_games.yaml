# The algorithms side by side on `tiny`, by their exact NashConv. It takes about seven minutes on one core.
title: Which algorithm comes nearest to an equilibrium?
train: selfplay_tiny
set: {samples: 3_000_000, evaluation: {every: 300_000}}
variants:
  ppo, entropy 0.02: {algorithm: ppo, entropy: 0.02}
  ppo, entropy 0.1: {algorithm: ppo, entropy: 0.1}
  ppo, entropy 0.3: {algorithm: ppo, entropy: 0.3}
  ppo, entropy 0.25 to 0.02: {algorithm: ppo, entropy: {start: 0.25, end: 0.02}}
  mmd: {algorithm: {type: mmd, magnet_rate: 0.005}}
  mmd with momentum: {algorithm: {type: mmd, magnet_rate: 0.005}, momentum: 0.9}
  rnad: {algorithm: {type: rnad, eta: 0.2, reference_every: 150, threshold: 4}}
seeds: [1, 2, 3, 4, 5]
opponents: [heuristic]
games: 2000
