# A short run at every table, to compare kinds of network.
seed: 1
samples: 1_200_000
game: {cast: random, uniques: random}
tables: [{players: 2}, {players: 3}, {players: 4}, {players: 5}, {players: 6}, {players: 7}, {players: 8}]
network: {type: shared, hidden: [128, 128]}
league: {self: 0.75, greedy: 0.25}
score_bonus: {start: 0.1, end: 0.03}

learning_rate: {start: 0.003, end: 0}
entropy: {start: 0.06, end: 0.01}

evaluation: {opponents: [greedy], games: 4000, every: 10_000_000}
device: cpu
