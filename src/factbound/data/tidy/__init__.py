"""From a grid of text, as a person laid it out, to a typed table."""

from factbound.data.tidy.table import Grid, NoTableError, Tidied, tidy_all

__all__ = ["Grid", "NoTableError", "Tidied", "tidy_all"]
