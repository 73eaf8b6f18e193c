seed: 1
games: 400
game: {players: 4}
agents:
  mine: {type: "my_bot.py:Builder"}
  random: {type: random}
table: [mine, random, random, random]
