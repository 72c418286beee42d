"""The root of lsqlab's one family of exceptions."""


class LsqlabError(ValueError):
    """Input that cannot be used. The message names the cause, and is fit to show to the user."""
