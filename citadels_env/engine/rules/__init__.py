"""Questions that several cards have a say in. Each is answered in one place, which asks the cards in order."""
