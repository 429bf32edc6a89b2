"""Errors that users see. Each message is a sentence with the cause and the next step."""


class FactboundError(Exception):
    """The run or a check failed."""

    exit_status = 1


class InputError(FactboundError):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class FormulaError(FactboundError):
    """A query, expression or script was refused or failed. Its author can act on the message."""
