"""What it takes to seat a bot: loading users' code, and playing games among Python bots."""
