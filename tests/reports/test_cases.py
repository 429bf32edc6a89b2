"""Model-written drafts, one a line in cases/, with line breaks and unseen characters written as escapes.

`missed` are wrong and still get through. `refused` are harmless and still turned back.
"""

import re
from pathlib import Path

import pytest

from factbound.reports.compile import Rejected

REQUEST = "List the top 5 products of 2025"


def unescaped(line):
    return re.sub(r"\\(?:[nr]|u[0-9a-f]{4})", lambda match: match[0].encode().decode("unicode_escape"), line)


@pytest.mark.parametrize("file", sorted((Path(__file__).parent / "cases").iterdir()), ids=lambda file: file.stem)
def test_each_draft_has_the_outcome_that_its_file_names(build, file):
    kind, lang = file.stem.split(".")

    def passes(line):
        try:
            build(unescaped(line), lang=lang, request=REQUEST)
        except Rejected:
            return False
        return True

    should_pass = kind in ("harmless", "missed")
    assert [line for line in file.read_text("utf-8").splitlines() if passes(line) != should_pass] == []
