"""Our games and networks in the forms that other libraries expect."""
