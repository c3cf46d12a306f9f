"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Something the user can put right, in one line: the file, the cause and what to do."""
