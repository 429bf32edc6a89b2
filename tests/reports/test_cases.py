"""Model-written drafts, one a line in cases/, with line breaks written as escapes. `missed` still get through."""

from pathlib import Path

import pytest

from factbound.reports.compile import Rejected

REQUEST = "List the top 5 products of 2025"


def cases(name, *marks):
    return [
        pytest.param(line.replace(r"\n", "\n").replace(r"\r", "\r"), lang, id=f"{lang}-{number}", marks=marks)
        for lang in ("en", "ko")
        for number, line in enumerate(
            (Path(__file__).parent / "cases" / f"{name}.{lang}.txt").read_text("utf-8").splitlines(), 1
        )
    ]


@pytest.mark.parametrize(("draft", "lang"), cases("wrong") + cases("missed", pytest.mark.xfail(strict=True)))
def test_wrong_draft_is_turned_back(build, draft, lang):
    with pytest.raises(Rejected):
        build(draft, lang=lang, request=REQUEST)


@pytest.mark.parametrize(("draft", "lang"), cases("harmless"))
def test_harmless_draft_passes(build, draft, lang):
    assert build(draft, lang=lang, request=REQUEST)
