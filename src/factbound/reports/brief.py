"""What a draft is read against, besides the ledger."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    lang: str = "en"
    request: str = ""
    by_person: bool = False
    """Only a person may add a figure from outside the data."""
    authored: tuple[str, ...] = ()
    """Outside figures that a person added earlier, which a model may keep."""
