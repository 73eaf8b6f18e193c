"""The errors that the `citadels` command reports as a plain message."""


class UserError(ValueError):
    """A mistake in what the user typed or supplied. The command exits with status 2."""


class RunError(RuntimeError):
    """A run that began but could not finish, as on a full disk. The command exits with status 1."""
