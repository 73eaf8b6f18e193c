# The three quickest bots in a round robin. Each deal is played four times, with the bots moved on by one seat.
title: Quickstart
seed: 1
games: 6000
game: {players: 4, cast: first_game}
agents:
  heuristic: {type: heuristic}
  greedy: {type: greedy}
  random: {type: random}
