# What each choice of selfplay_quick is worth, in runs a tenth as long.
title: An ablation of the sparse learner
train: selfplay_quick
set: {samples: 3_000_000, evaluation: {games: 500, every: 600_000}}
variants:
  baseline: {}
  no advantage filter: {advantage_filter: 1}
  a quarter kept: {advantage_filter: 0.25}
  lambda 0.5: {gae_lambda: 0.5}
  value weight 0.5: {value_weight: 0.5}
  no score bonus: {score_bonus: 0}
  # About the CPU time of the baseline, with the batch sizes and learning rate of ppo_quick.
  dense network:
    encoding: universal
    network: {type: mlp, hidden: [128, 128]}
    samples: 600_000
    envs: 256
    rollout: 16384
    minibatch: 1024
    learning_rate: {start: 0.003, end: 0}
    evaluation: {every: 120_000}
seeds: [1, 2, 3, 4, 5]
opponents: [heuristic]
games: 4000
