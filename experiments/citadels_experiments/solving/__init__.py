"""How far a bot is from equilibrium."""
