"""From an earlier run's draft and ledger to a draft that holds on new data."""

from factbound.ledger import SURVEY, Ledger, replay
from factbound.refreshing import periods
from factbound.refreshing.news import new_findings
from factbound.refreshing.recompute import recompute, require_columns
from factbound.refreshing.rewriting import Rewriter
from factbound.reports.additions.changes import CHANGES
from factbound.reports.compile import Brief, audited_blocks
from factbound.run.files import write_json


def rebuild(draft: str, old: Ledger, ledger: Ledger, brief: Brief) -> str:
    cited = old.lineage(audited_blocks(draft, old, brief)[1].citations.by_fact)
    require_columns(cited, ledger.dataset.profile)
    # The team's uncited facts stay for revisions, and a fact whose labels name things lets the draft use those names.
    kept = [fact.id for fact in old.facts.values() if fact.origin != SURVEY or fact.labels.keys() - set(fact.columns)]
    recompute(
        old.lineage([*kept, *(fact.id for fact in cited)]),
        ledger,
        same_period=periods.date_ranges(old.dataset) == periods.date_ranges(ledger.dataset),
    )
    replay(ledger, ledger.facts.values())
    rewriter = Rewriter(old, ledger, brief)
    draft = rewriter.rewrite(draft)
    rewriter.changes.restated = periods.restated(old.dataset, ledger.dataset, cited, brief.lang)
    write_json(ledger.folder / CHANGES, rewriter.changes.model_dump())
    return draft + new_findings(draft, old.folder, ledger, brief)
