crown: Ana
players:
  - name: Ana
    city: Manor, Temple, Market, Harbor, Haunted Quarter, Statue, Thieves' Den
    completed: first
  - name: Björn
    city: [Castle, Palace, beautified Church, Docks, Fortress, Map Room, Museum]
    hand: [Secret Vault, 2]
    museum: 2
  - name: Chen
    city: [Tavern, Prison, Cathedral, Dragon Gate, Imperial Treasury]
    gold: 4
  - name: Dara
    city: [Watchtower, Town Hall, Ivory Tower]
