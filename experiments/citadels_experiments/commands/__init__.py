"""One module per subcommand of `citadels`, each with a function named `command`."""
