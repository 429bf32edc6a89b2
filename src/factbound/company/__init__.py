"""The company's definitions file: its metrics, targets, control totals, calendar and names."""

from factbound.company.definitions import Definitions, parse

__all__ = ["Definitions", "parse"]
