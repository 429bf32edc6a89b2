"""Whatever a definitions file holds, it is obeyed or refused in a sentence. THOROUGH=1 tries many more."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factbound import InputError
from factbound.api.opening import open_ledger
from factbound.company import parse
from factbound.company.applying import apply
from factbound.company.formulas import tree_of
from factbound.company.shapes import shape_of
from factbound.data import Dataset, ReadOptions, load


def seeded(examples):
    return settings(max_examples=examples * (50 if os.environ.get("THOROUGH") else 1), derandomize=True, deadline=None)


EXAMPLE = (Path(__file__).parents[2] / "examples" / "coffee-definitions.yaml").read_text(encoding="utf-8")
PIECES = re.findall(r"[\w.]+|\W", re.sub("#.*\n", "\n", EXAMPLE))
ODD = [
    "",
    "\t",
    "\0",
    "&a ",
    "*a",
    "!!binary ",
    "? ",
    "---\n",
    "%YAML 9",
    '"\\U99999999"',
    '"\\ud800"',
    "٣",
    "[" * 3000,
]
ODD += ["(" * 60 + "1" + ")" * 60, " + 1" * 1500, "9" * 5000, "FY2999-Q4", "1000-01", "'", '"', "{", "}", ":", "- "]
TERMS = ["sum(a)", "avg(a)", "count(*)", "count()", "sum()", "max(day)", "min(g)", "list(a)", "bool_or(a > 1)", "m"]
TERMS += ["sum(a) FILTER (WHERE g = 'x')", "sum(a) FILTER (g)", "sum(*)", "sum(t.*)", "count(COLUMNS(*))", "median(a)"]
TERMS += ["0", "1.1", "1e999", "NULL", "'x'", "count_if(a)", "sum(DISTINCT a)", "sum(a ORDER BY g)", "sum(a)::TEXT"]
FORMULAS = st.recursive(
    st.sampled_from(TERMS),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{} + {}", "{} / {}", "({}) * {}", "-{} - {}", "nullif({}, {})", "ln({}) % {}", "{} > {}"]),
        inner,
        inner,
    ),
    max_leaves=3,
)


@seeded(40)
@given(st.dictionaries(st.integers(0, len(PIECES) - 1), st.sampled_from(ODD) | st.sampled_from(PIECES), max_size=2))
def test_a_damaged_file_is_read_or_refused_with_its_line(edits):
    try:
        definitions = parse("".join(edits.get(place, piece) for place, piece in enumerate(PIECES)))
    except InputError as error:
        assert re.match(r"Line \d+", str(error))
    else:
        assert all(figure.period.first < figure.period.last for figure in definitions.targets if figure.period)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "t.csv").write_text("day,g,a\n2025-01-01,x,3\n2025-01-31,y,-3\n2025-02-28,x,\n")
    load([str(folder / "t.csv")], folder / "run", ReadOptions()).close()
    return folder / "run"


@seeded(12)
@given(FORMULAS, st.sampled_from(["period: 2025-01", "period: 2025-02", "where: {g: y}", "where: {a: '\\0'}"]))
def test_any_formula_becomes_a_fact_or_is_explained(folder, formula, scope):
    figure = f"[{{metric: n, value: 0, {scope}}}]"
    text = f'metrics:\n  m: sum(a)\n  n: "{formula}"\ntargets: {figure}\ncontrol_totals: {figure}'
    try:
        with open_ledger(folder, Dataset.open(folder)) as ledger:
            applied = apply(parse(text), ledger, "en")
    except InputError as error:
        assert "metrics > n" in str(error)
    else:
        assert "n" in [metric.name for metric in applied.metrics] + [unused.entry for unused in applied.unused]
        for shape in filter(None, (shape_of(tree_of(metric.formula)) for metric in applied.metrics)):
            with Dataset.open(folder) as dataset:
                assert len(dataset.query(f"SELECT {shape.top}, {shape.bottom or 1} FROM t").rows) == 3
