# For `citadels tune`: the run that gave the heuristic its default weights.
seed: 1
generations: 50
population: 40
games: 32
greedy_games: 12
tables:
  - {players: 4, cast: first_game}
  - {players: 4, cast: first_game}
  - {players: 5, cast: first_game}
  - {players: 4, cast: ambitious_aristocrats}
  - {players: 4, cast: cunning_agents}
  - {players: 4, cast: illustrious_emissaries}
  - {players: 4, cast: devious_dignitaries}
  - {players: 4, cast: tenacious_delegates}
  - {players: 4, cast: vicious_nobles}
  - {players: 2, cast: random, uniques: random}
  - {players: 3, cast: random, uniques: random}
  - {players: 4, cast: random, uniques: random, rank9: true}
  - {players: 6, cast: random, uniques: random, rank9: true}
  - {players: 8, cast: random, uniques: random}
start:
  pace: 1.4
  taper: 1.1
  later: 0.54
  ending: 0.9
  gold: 1.34
  gold_glut: 0.19
  card: 1.7
  card_shortage: 0.7
  card_surplus: 0.2
  card_glut: 0.46
  keeping: 0.53
  reach: 0.71
  spending: 0.5
  dear: 0.2
  variety: 1.7
  tempo: 3.5
  patience: 0
  income: 0.09
  stacking: 0.1
  engines: 0.9
  prospects: 0.5
  fragility: 1
  beautify: 0.7
  aggression: 0.6
  leader_focus: 0.32
  kill_finisher: 5.3
  block_finisher: 7.8
  demolition: 0.2
  reading: 1.1
  defiance: 1.1
  swapping: 0.2
  crown: 1.9
  loot: 0.5
  shelter: 1.1
  striking: 0.1
  seizing: 1
  guarding: 0.4
  race: 2
  denial: 0.45
  fear_kill: 0.9
  fear_theft: 3
  pick_assassin: -0.4
  pick_witch: 0.9
  pick_magistrate: 3.6
  pick_thief: -0.7
  pick_spy: 2.8
  pick_blackmailer: 1.1
  pick_magician: 0.3
  pick_wizard: -1.5
  pick_seer: -1.5
  pick_king: -0.7
  pick_emperor: 0.3
  pick_patrician: 0.1
  pick_bishop: 0.2
  pick_abbot: 0.9
  pick_cardinal: -0.4
  pick_merchant: -0.3
  pick_alchemist: -2.8
  pick_trader: -1.2
  pick_architect: -0.3
  pick_navigator: -0.5
  pick_scholar: 0.1
  pick_warlord: 1.8
  pick_diplomat: 0.7
  pick_marshal: 2
  pick_queen: 2.1
  pick_artist: -1
  pick_tax_collector: 2
