import pytest

from factbound.ledger import Fact
from factbound.team.agreement import disagreement, numbers_agree, scope


def made(rows=((1,),), columns=("v",), **fields):
    types = ["VARCHAR" if isinstance(cell, str) else "DOUBLE" for cell in rows[0]]
    fields = {"id": "f", "description": "", "formula": "", "origin": "step 1", **fields}
    return Fact(kind="sql", columns=columns, types=types, rows=rows, **fields)


@pytest.mark.parametrize(
    ("one", "other", "unit", "expected"),
    [
        (0.0822, 0.0757, "%", False),
        (0.0822, 0.0757, "", False),
        (0.08221, 0.08219, "%", True),
        (19655.41, 19655.4103, "KRW", True),
        (19655.41, 19655.43, "KRW", False),
        (8.695e12, 8.695e12 + 100, "KRW", True),
        (16431923, 16431924, "KRW", False),
    ],
)
def test_two_numbers(one, other, unit, expected):
    assert numbers_agree(one, other, unit) is expected


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        ([("tue", 2), ("mon", 1)], True),
        ([("Monday", 1), ("Tuesday", 2)], True),
        ([("Mon", 2), ("Tue", 1)], False),
        ([("Monday", 1), ("Tuesday", 3)], False),
        ([("Tuesday", 1), ("Monday", 2)], False),
        ([("Tuesday", 1), ("Wednesday", 2)], False),
        ([("Mon", 1)], False),
    ],
)
def test_two_tables(theirs, expected):
    ours = made([("Mon", 1), ("Tue", 2)], ("day", "n"))
    assert (disagreement(ours, made(theirs, ("day", "n"))) is None) is expected


@pytest.mark.parametrize(
    ("counts", "chosen"), [((11, 20, 20), (11, 10, 0)), ((1, 17, 3), (1, 15, 0)), ((2, 10, 8), (2, 10, 5))]
)
def test_scope_follows_importance_and_leaves_out_the_survey(counts, chosen):
    levels = ("high", "medium", "low")
    facts = [made(importance=level) for level, count in zip(levels, counts, strict=True) for _ in range(count)]
    picked = scope([*facts, made(importance="high", origin="survey")])
    assert tuple(sum(fact.importance == level for fact in picked) for level in levels) == chosen
