"""The Auditor: rules on what a draft's author may type. Each takes a sentence and yields what is wrong with it."""

from collections.abc import Iterator

from factbound.reports.audit.claims import hidden_falls, unguarded_claims, wrong_directions, wrong_winners
from factbound.reports.audit.labels import Labels
from factbound.reports.audit.proofs import empty_proofs, opposite_proofs, stray_proofs
from factbound.reports.audit.quantities import altered_figures, links, misplaced_marks, typed_quantities, wrong_units
from factbound.reports.audit.sentences import Setting, sentences
from factbound.reports.pieces import Piece

RULES = (
    *(typed_quantities, altered_figures, wrong_units, misplaced_marks, links),
    *(unguarded_claims, wrong_directions, hidden_falls, wrong_winners),
    *(empty_proofs, opposite_proofs, stray_proofs),
)

__all__ = ["Labels", "Setting", "audit"]


def audit(pieces: list[Piece], setting: Setting) -> Iterator[str]:
    for sentence in sentences(pieces, setting):
        for rule in RULES:
            yield from rule(sentence)
