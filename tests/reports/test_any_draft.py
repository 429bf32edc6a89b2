"""Arbitrary text and mangled drafts, through the parser, the Auditor and refresh. THOROUGH=1 tries many more."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from factbound.catalogue import languages
from factbound.refreshing.rewriting import Rewriter
from factbound.reports.compile import Brief, Rejected, audited_blocks
from factbound.reports.document import Items, KeyFigures, Table
from factbound.reports.plaintext import plain_text

CASES = Path(__file__).parent / "cases"
SOUND = [
    line.replace(r"\n", "\n").replace(r"\r", "\r")
    for file in sorted(CASES.glob("harmless.*"))
    for line in file.read_text("utf-8").splitlines()
    if "{" in line or "@" in line or "#" in line
]
# The data's labels hold no 7, and no name or list that the Auditor lets through can be made from these.
SEVENS = ["77", "７７", "٧٧", "⑦", "⁷", "Ⅶ", "七", "7%", ".7"]
SPLINTERS = [
    *"{}[]|:;,=*#~\"'\\ \n\r_`.?<>()-\x00\x1c\u200b\u202e\u2028\ud800\ue000İ가",
    *("if ", "p", "p.name", "span.first", "total", "max ", "sum(", "count(", "1e999", "**", " and ", "|abs", "|year"),
    *("@chart heat ", "@chart waterfall ", "@chart scatter ", "@table ", "@figure ", "@kpi ", "; fold", "; mark "),
    *(". ", "\n\n", "- ", "## ", "1. ", "@action ", "{total}", "{if w.orders > 0}", "{w.spend: rose|fell}", "{~"),
    *("{if w.spend < 0: , and fell}", "{p[max revenue].name}", "{p[roas < 1.1].name}", "{gain}", "{count(p)}"),
    *SEVENS,
]
MONSTERS = [
    "{p[#" + "9" * 5000 + "].name}",
    *("{if total" + "+1" * terms + " > 0}" for terms in (250, 450, 990)),
    "{if " + "-" * 1900 + "total > 0}",
    "{if " + "(" * 900 + "total" + ")" * 900 + " > 0}",
    "{sum(p.name)}",
    "{sum(p[roas > 9].share)} {p[roas > 9].name}",
    "{count(p)}배 {count(p[roas > 9]): a|b|c}",
    "가" * 400_000,
    "a\n" * 20_000,
    *(
        piece * (7_900 // len(piece)) + " rose 2"
        for piece in ("“", "십", "O", "보다", "{if total>1} rose ", " _a", ".")
    ),
]


def examples(count):
    many = count * (20 if os.environ.get("THOROUGH") else 1)
    return settings(max_examples=many, derandomize=True, deadline=None, database=None)


@st.composite
def mangled(draw):
    draft = ""
    for line in draw(st.lists(st.sampled_from(SOUND), min_size=1, max_size=4)):
        draft += line + draw(st.sampled_from([" ", "\n", "\n\n"]))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(draft)))
        draft = draft[:at] + draw(st.sampled_from(SPLINTERS)) + draft[at + draw(st.sampled_from([0, 0, 1, 5])) :]
    return draft


ARBITRARY = st.lists(st.sampled_from(SPLINTERS) | st.text(max_size=4), max_size=14).map("".join)


def blocks_of(draft, ledger):
    """None for a draft that is turned back, with a line of that draft named in each problem."""
    try:
        built = audited_blocks(draft, ledger, Brief())[0]
    except Rejected as rejection:
        last = len(re.split(r"\r\n?|\n", draft))
        assert rejection.problems and all(1 <= problem.line <= last and problem.fix for problem in rejection.problems)
        return None
    return built.blocks


def typed_text(block):
    if isinstance(block, KeyFigures):
        lines = [line for figure in block.figures for line in (figure.label, figure.value, figure.note)]
    else:
        lines = (
            block.items if isinstance(block, Items) else [getattr(block, "caption", None) or getattr(block, "text", ())]
        )
    typed = ["".join("□" if span.citation or span.mark else span.text for span in line) for line in lines]
    return " ".join([*typed, *(block.headers if isinstance(block, Table) else ())])


@examples(400)
@given(ARBITRARY | mangled())
def test_draft_that_passes_shows_no_number_that_was_typed_into_it(ledger, draft):
    shown = " ".join(map(typed_text, blocks_of(draft, ledger) or []))
    assert [seven for seven in SEVENS if seven in shown] == []
    assert "\u202e" not in shown and shown.encode().decode() == shown


@examples(150)
@example("", "en")
@given(mangled(), st.sampled_from(languages()))
def test_draft_that_passes_is_refreshed_to_one_that_passes(ledger, later_ledger, draft, lang):
    if blocks_of(draft, ledger) is not None:
        assert blocks_of(Rewriter(ledger, later_ledger, Brief(lang)).rewrite(draft), later_ledger) is not None


@examples(150)
@example("")
@given(mangled())
def test_refresh_on_the_same_facts_changes_no_word(ledger, draft):
    if (blocks := blocks_of(draft, ledger)) is not None:
        rewriter = Rewriter(ledger, ledger, Brief())
        assert plain_text(blocks_of(rewriter.rewrite(draft), ledger)).split() == plain_text(blocks).split()
        assert rewriter.changes.taken_out == []


@pytest.mark.parametrize("draft", MONSTERS, ids=range(len(MONSTERS)))
def test_monstrous_draft_is_turned_back_by_line(ledger, draft):
    assert blocks_of(draft, ledger) is None
