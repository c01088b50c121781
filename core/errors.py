"""The errors that users see."""


class MisheardError(ValueError):
    """Input that can't be used. The message is complete, and written for a phonetician."""
