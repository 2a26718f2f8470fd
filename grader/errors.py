"""The one error that a user can put right."""


class UserError(Exception):
    """A wrong call or a bad input file. The command prints the message and exits with status 2."""
