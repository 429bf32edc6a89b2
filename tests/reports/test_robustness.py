import random
from pathlib import Path

import pytest

from factbound.reports.compile import Brief, Rejected, audited_blocks

SPLINTERS = [
    *'{}[]|:;,=*#~"\\ \n\r_`.<>()-\x00\ud800\ue000İ',
    *("if ", "p", "p.name", "span.first", "total", "max ", "sum(", "count(", "1e999", "**99", " and ", "|abs", "|year"),
    *("@chart heat ", "@chart waterfall ", "@chart scatter ", "@table ", "@figure ", "@kpi ", "; fold", "; mark "),
]
MONSTERS = [
    "{p[#" + "9" * 5000 + "].name}",
    "{if total" + "+1" * 990 + " > 0}",
    *("{if total" + "+1" * terms + " > 0}" for terms in (250, 350, 450)),
    "{if " + "-" * 1900 + "total > 0}",
    "{if " + "(" * 900 + "total" + ")" * 900 + " > 0}",
    "{sum(p.name)}",
    "{sum(p[roas > 9].share)} {p[roas > 9].name}",
    "{count(p)}배 {count(p[roas > 9]): a|b|c}",
    "가" * 400_000,
    "“" * 7_900,
    "a\n" * 20_000,
]


def outcome(draft, ledger):
    try:
        audited_blocks(draft, ledger, Brief())
    except Rejected:
        return "rejected"
    return "passed"


def test_mangled_drafts_pass_or_are_rejected(ledger):
    rng = random.Random(0)
    files = sorted((Path(__file__).parent / "cases").iterdir())
    drafts = [line for file in files for line in file.read_text("utf-8").splitlines() if "{" in line or "@" in line]
    outcomes = set()
    for _ in range(3000):
        draft = rng.choice(drafts)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(draft) + 1)
            draft = draft[:at] + rng.choice(SPLINTERS) + draft[at + rng.choice([0, 0, 1, 5]) :]
        outcomes.add(outcome(draft, ledger))
    assert outcomes == {"passed", "rejected"}


@pytest.mark.parametrize("draft", MONSTERS, ids=range(len(MONSTERS)))
def test_monstrous_draft_raises_nothing_else(ledger, draft):
    assert outcome(draft, ledger) in ("passed", "rejected")
