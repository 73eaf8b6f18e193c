# The model of `citadels train ppo_quick`, run from the same folder, against three greedy bots.
title: ppo_quick against greedy
seed: 6100
games: 4000
game: {players: 4, cast: first_game}
agents:
  quick: {type: ppo, checkpoint: runs/ppo_quick/model.safetensors}
  greedy: {type: greedy}
challenger: quick
same_deals: false
