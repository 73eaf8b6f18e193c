"""Statistics over blocks of paired games. Nothing here knows the rules of Citadels."""
