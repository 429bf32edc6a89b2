"""Facts: values that the host computed from formulas, and can compute again."""

from factbound.ledger.facts import SURVEY, Cell, Fact, Importance, Spec
from factbound.ledger.ledger import Ledger
from factbound.ledger.replay import replay, replay_pending

__all__ = ["SURVEY", "Cell", "Fact", "Importance", "Ledger", "Spec", "replay", "replay_pending"]
