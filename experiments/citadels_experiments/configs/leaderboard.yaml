# Every built-in bot that needs no checkpoint, in a round robin that plays each set of four equally often.
title: Leaderboard
seed: 1
games: 4200
game: {players: 4, cast: first_game}
agents:
  random: {type: random}
  greedy: {type: greedy}
  heuristic: {type: heuristic}
  rusher: {type: heuristic, style: rusher}
  big_builder: {type: heuristic, style: big_builder}
  hoarder: {type: heuristic, style: hoarder}
  five_types: {type: heuristic, style: five_types}
  crown_seeker: {type: heuristic, style: crown_seeker}
  aggressor: {type: heuristic, style: aggressor}
