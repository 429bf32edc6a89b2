"""The draft's syntax: Markdown that cites facts. Nothing here looks at a fact's value."""

from factbound.reports.draft.inline import escape
from factbound.reports.draft.lines import DraftLine, split_lines

__all__ = ["DraftLine", "escape", "split_lines"]
