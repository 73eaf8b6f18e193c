version: 1
uniques: cunning_agents
round: 3
crown: 2
deck: [manor, temple]
face_up: [thief]
killed: warlord
tax_pot: 2
players:
  - {gold: 2, hand: [castle], city: [manor, keep], characters: [king]}
  - {name: Second, gold: 5, city: [museum, tavern], beautified: [tavern], museum: [docks], characters: [warlord]}
  - {characters: [bishop]}
  - {characters: [architect]}
