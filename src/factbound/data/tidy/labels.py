"""Makes one group of labels that differ only in case, spacing or a closing full stop."""

import re
from string import ascii_letters

from factbound.data.sql import contains, matches, replaced, rows
from factbound.data.staging import Staged, Workspace, listed, note
from factbound.data.tidy.cells import LONGEST_LABEL, NO_TEXT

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
    # aB3 and Ab3 may be two things where a column holds codes, and nobody groups by free text.
    is_no_label = f"length(value) > {LONGEST_LABEL} OR {contains('value', '[0-9]')}"
    is_code = f"(list_contains({ids}, place) OR (place IN ({many}) AND ({is_no_label})))"
    is_wide = f"strlen(value) > length(value) AND {contains('value', '[Ａ-ｚ]')}"
    narrow = f"lower(if({is_wide}, translate(value, '{_WIDE_LETTERS}', '{ascii_letters}'), value))"
    is_spaced_out = contains("value", r"  |[^\S ]")
    key = "rtrim(if(" + is_spaced_out + ", " + replaced(narrow, r"\s+", " ") + f", {narrow}), '.')"
    is_mark = matches("value", NO_TEXT)
    changes = work.table(f"""
        WITH words AS NOT MATERIALIZED (SELECT *, {key} AS key FROM {labels} WHERE NOT {is_code}),
        alike AS (SELECT hash(place, key) FROM words GROUP BY 1 HAVING count(*) > 1 OR bool_or({is_mark}))
        SELECT place, value, n, CASE WHEN NOT {is_mark} THEN
            first(value) OVER (PARTITION BY place, key ORDER BY n DESC, value IN (lower(value), upper(value)), value)
        END AS usual
        FROM words WHERE hash(place, key) IN (FROM alike) QUALIFY usual IS DISTINCT FROM value""")
    summary = f"""
        SELECT place, sum(n) FILTER (usual NOTNULL), sum(n) FILTER (usual ISNULL),
            list(value ORDER BY value) FILTER (usual ISNULL)
        FROM {changes} GROUP BY place ORDER BY place"""
    changed = rows(work.con, summary)
    for place, respelled, emptied, marks in changed:
        column = staged.headings[place].name
        staged.rewrite(work, place, f"(SELECT value, usual AS new FROM {changes} WHERE place = {place})")
        if respelled:
            staged.notes.append(note("labels", column=column, count=respelled))
        if emptied:
            staged.notes.append(note("missing_marks", column=column, marks=listed(marks), count=emptied))
    staged.count_again(work, [place for place, *_ in changed])
