# Self-play on the smallest game, in about half a minute. TensorBoard's exact/nash_conv shows how near an equilibrium it
# is. Try another with `--set algorithm=rnad`; small_games.yaml has settings that suit each.
seed: 1
samples: 8_000_000
game: {variant: tiny}
encoding: sparse
network: {type: sparse, hidden: [64, 64]}
algorithm: {type: mmd}

envs: 512
rollout: 4096
minibatch: 4096
learning_rate: {start: 0.008, end: 0}
momentum: 0  # Momentum overshoots, and two players that overshoot each other go round in circles.
entropy: {start: 0.3, end: 0.15}
gae_lambda: 1

evaluation: {opponents: [], every: 500_000}
checkpoint_every: 2_000_000
device: cpu
threads: 1
