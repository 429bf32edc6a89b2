"""Errors that users see. Each message is a sentence with the cause and the next step."""


class FactboundError(Exception):
    """The run or a check failed."""

    exit_status = 1


class InputError(FactboundError):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class FormulaError(FactboundError):
    """A query, expression or script was refused or failed. Its author can act on the message."""


def causes(error: BaseException | None) -> list[BaseException]:
    """The error, and those behind it."""
    found: list[BaseException] = []
    while error and error not in found:  # An error that was unwrapped and raised again leads back to itself.
        found.append(error)
        error = error.__cause__ or error.__context__
    return found
