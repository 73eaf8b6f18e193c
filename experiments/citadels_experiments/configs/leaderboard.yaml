# Every built-in bot at its default settings, in a round robin that plays each set of four on ten deals.
# It takes about five minutes of one core, nearly all of it in the two searches.
title: Leaderboard
seed: 1
games: 600
shard_games: 60
game: {players: 4, cast: first_game}
agents: [random, greedy, heuristic, mcts, ppo, champion]
