"""The one exception that rocwise raises on purpose."""


class InputError(ValueError):
    """Input that cannot be analysed. The message names the cause and the next step."""
