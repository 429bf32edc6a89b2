"""The Auditor: rules on what a draft's author may type. Each takes a sentence and yields what is wrong with it."""

from collections.abc import Iterator

from factbound.reports.audit import claims, directions, proofs, quantities, units
from factbound.reports.audit.labels import Labels
from factbound.reports.audit.sentences import Setting, sentences
from factbound.reports.pieces import Piece

RULES = (
    quantities.typed_quantities,
    quantities.typed_counts,
    quantities.misplaced_marks,
    quantities.links,
    units.altered_figures,
    units.wrong_units,
    units.wrong_measures,
    units.typed_scales,
    claims.unguarded_claims,
    claims.claims_in_names,
    claims.unranked_winners,
    claims.typed_winners,
    claims.winners_of_another_column,
    directions.swapped_wordings,
    directions.hidden_falls,
    directions.opposite_figures,
    directions.opposite_proofs,
    directions.swapped_sides,
    directions.swapped_ends,
    proofs.empty_proofs,
    proofs.stray_proofs,
)

__all__ = ["Labels", "Setting", "audit"]


def audit(pieces: list[Piece], setting: Setting) -> Iterator[str]:
    for sentence in sentences(pieces, setting):
        for rule in RULES:
            yield from rule(sentence)
