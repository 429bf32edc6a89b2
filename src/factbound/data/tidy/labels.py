"""Makes one group of labels that differ only in case, spacing or a closing full stop."""

import re
from string import ascii_letters

from factbound.data.sql import contains, matches, replaced, rows
from factbound.data.staging import Staged, Workspace, listed, note
from factbound.data.tidy.cells import NO_TEXT

_MANY_LABELS = 1_000
_WIDE_LETTERS = "".join(chr(ord(letter) + 0xFEE0) for letter in ascii_letters)
_ID_HEADING = re.compile(r"(?i)(?<![a-z])(?:id|key|token|hash|url)$|(?-i:[a-z]I[dD])$")


def names_an_id(heading: str) -> bool:
    return bool(_ID_HEADING.search(heading) or re.search(r"(?i)(?<![a-z])(?:code|no\.?|sku)$|코드$|번호$", heading))


def unify_labels(work: Workspace, staged: Staged) -> None:
    """Each label takes its most common spelling, and marks such as #N/A become empty."""
    labels = staged.labels(work)
    ids = [place for place, heading in enumerate(staged.headings) if _ID_HEADING.search(heading.name)]
    many = f"SELECT place FROM {labels} GROUP BY place HAVING count(*) > {_MANY_LABELS}"
    # aB3 and Ab3 may be two things where a column holds codes.
    is_code = f"(place IN (SELECT unnest({ids}::INTEGER[])) OR (place IN ({many}) AND {contains('value', '[0-9]')}))"
    narrow = f"if(strlen(value) = length(value), value, translate(value, '{_WIDE_LETTERS}', '{ascii_letters}'))"
    key = "rtrim(" + replaced(f"lower({narrow})", r"\s+", " ") + ", '.')"
    changes = work.table(f"""
        SELECT place, value, n, CASE WHEN NOT {matches("value", NO_TEXT)} THEN
            first(value) OVER (PARTITION BY place, {key} ORDER BY n DESC, value IN (lower(value), upper(value)), value)
        END AS usual
        FROM {labels} WHERE NOT {is_code} QUALIFY usual IS DISTINCT FROM value""")
    summary = f"""
        SELECT place, sum(n) FILTER (usual NOTNULL), sum(n) FILTER (usual ISNULL),
            list(value ORDER BY value) FILTER (usual ISNULL)
        FROM {changes} GROUP BY place ORDER BY place"""
    for place, respelled, emptied, marks in rows(work.con, summary):
        column = staged.headings[place].name
        staged.make_changeable(work)
        work.con.execute(
            f"UPDATE {staged.table} SET c{place} = usual FROM {changes} WHERE place = {place} AND value = c{place}"
        )
        staged.forget_labels()
        if respelled:
            staged.notes.append(note("labels", column=column, count=respelled))
        if emptied:
            staged.notes.append(note("missing_marks", column=column, marks=listed(marks), count=emptied))
