"""The built-in analyst: with no model, it records facts and writes a draft that cites them."""

from factbound.survey.analyst import Survey, survey

__all__ = ["Survey", "survey"]
