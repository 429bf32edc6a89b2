"""Tells total rows from data, by their arithmetic as well as their label."""

import re
from collections import Counter
from dataclasses import dataclass

from factbound.data.sql import Connection, contains, literals, matches, one_row, rows
from factbound.data.tidy.cells import LONGEST_LABEL
from factbound.data.tidy.numbers import FLAG
from factbound.data.tidy.reading import Reading

_WORDS = (
    r"(?:grand |sub-? ?)?tota(?:ls?|le|al|ux)|t o t a l|sum|average|(?:ins)?gesamt|(?:zwischen|gesamt)?summe"
    r"|[합소총누월일] *계|총 *합 *계?|평 *균|[合小総][計计]|계"
)
_WHOLE = r"all(?: [a-z]+)?|overall|world|nationwide|ensemble|전 *체|전 *국|全国"
_NOTE = rf"(?:{FLAG}| ?\(?\d\))"
TOTAL_WORD = (
    rf"(?i:(?:^|[ (\[<*])(?:{_WORDS})(?:{_NOTE}?$|[ :/()\]>*])|^(?:{_WHOLE})(?:{_NOTE}| ?\(\d+\))?$"
    r"|(?:[부팀과별점합소총]|분기)계$|^[Ⅰ-Ⅻ]\.)"
)
_ONLY_THE_WORD = rf"(?i)[ (\[<*]*(?:{_WORDS}){_NOTE}?[ :)\]>*]*"
PART = r"(?i)^[-–( ]*(?:of which|thereof|darunter|그 ?중)(?:[:,)] ?| )\S"
_NEAREST_BLOCKS = 40
_MAX_SUSPECTS = 10_000


@dataclass
class _Suspect:
    row: int
    label: str | None
    label_cells: int
    """How many of its cells that are not numbers are filled."""
    values: list[float | None]
    """Its numbers, and last a 1, so that sums count the rows too."""
    through: list[float]
    """The sums of all rows up to and including it."""
    is_total: bool = False

    @property
    def says_total(self) -> bool:
        return is_total_label(self.label or "")


def is_total_label(label: str) -> bool:
    return bool(re.fullmatch(_ONLY_THE_WORD, label))


def part_rows(con: Connection, table: str, readings: dict[int, Reading]) -> list[int]:
    """Rows such as "of which: hospitals", whose numbers an earlier row already holds."""
    labels = [f"c{place}" for place, reading in readings.items() if reading.type == "text"][:2]
    if not labels or not any(reading.is_numeric for reading in readings.values()):
        return []
    is_part = " OR ".join(contains(label, PART) for label in labels)
    has_a_whole = f"EXISTS (FROM {table} WHERE ({is_part}) IS NOT TRUE)"
    return [row for (row,) in rows(con, f"SELECT row FROM {table} WHERE ({is_part}) AND {has_a_whole}")]


def find_totals(con: Connection, table: str, readings: dict[int, Reading]) -> tuple[list[int], list[int], list[int]]:
    """The totals, a last row that is one though it does not add up, and the other rows that only say they are."""
    numbers = [r.leniently(f"c{place}") for place, r in readings.items() if r.is_numeric]
    labels = [f"c{place}" for place, reading in readings.items() if not reading.is_numeric]
    if not numbers:
        return [], [], []
    worded = [f"c{place}" for place, reading in readings.items() if reading.may_hold_words]
    suspects = _suspects(con, table, worded, numbers, labels)
    # A last row's grand total shows only once the subtotals that head their groups are known.
    for downwards in (True, False, True):
        _mark_totals(suspects, len(labels), downwards=downwards)
    _unmark_chance_matches(suspects)
    _unmark_namesake(suspects, len(labels))
    totals = [s.row for s in suspects if s.is_total]
    doubtful = [s for s in suspects if s.says_total and not s.is_total]
    # With no other label beside the word, and last, it is a total of something even if not of these rows.
    bare = [s.row for s in doubtful if s is suspects[-1] and _lacks_labels(s, len(labels))]
    return totals, bare, [s.row for s in doubtful if s.row not in bare]


def _suspects(con: Connection, table: str, worded: list[str], numbers: list[str], labels: list[str]) -> list[_Suspect]:
    """The first row, the last, and those with a word for a total or with no label at all."""
    filled = f"list_count([{', '.join(f'if({label} NOTNULL, 1, NULL)' for label in labels)}])"
    first, last, unlabelled = one_row(con, f"SELECT min(row), max(row), count_if({filled} = 0) FROM {table}")
    no_label = "label_cells = 0" if labels and unlabelled <= _MAX_SUSPECTS else "false"
    label = f"list_filter([{', '.join(worded)}]::VARCHAR[], lambda cell: {contains('cell', TOTAL_WORD)})[1]"
    labelled = f"(SELECT *, {label} AS label, {filled} AS label_cells FROM {table})"
    # A sentence, or a product called Total Care on a great many rows, in rows as complete as any other.
    complete = f"label_cells = {len(labels)} AND NOT {matches('label', _ONLY_THE_WORD)}"
    common = f"SELECT label FROM {labelled} WHERE {complete} GROUP BY 1 HAVING count(*) > {_MAX_SUSPECTS}"
    products = literals(name for (name,) in rows(con, common)) if last - first > _MAX_SUSPECTS else ""
    is_ordinary = f"list_contains([{products}], label) OR ({complete} AND length(label) > {LONGEST_LABEL})"
    amounts = {f"n{place}": f"({number})::DOUBLE" for place, number in enumerate([*numbers, "1"])}
    blocks = rows(
        con,
        f"""
        WITH marked AS (
            SELECT row, label, label_cells, {", ".join(f"{sql} AS {name}" for name, sql in amounts.items())},
                row IN ({first}, {last}) OR {no_label} OR if(label ISNULL, false, NOT ({is_ordinary})) AS suspect
            FROM {labelled}
        ), numbered AS (
            SELECT *, sum(suspect::INTEGER) OVER (ROWS UNBOUNDED PRECEDING) - suspect::INTEGER AS block FROM marked
        )
        SELECT max(row), any_value(if(suspect, label, NULL)), any_value(if(suspect, label_cells, NULL)),
            any_value(if(suspect, [{", ".join(amounts)}], NULL)),
            [{", ".join(f"coalesce(fsum({name}), 0)" for name in amounts)}]
        FROM numbered GROUP BY block ORDER BY 1""",
    )
    suspects, through = [], [0.0] * (len(numbers) + 1)
    for row, label, label_cells, values, sums in blocks:
        through = [so_far + more for so_far, more in zip(through, sums, strict=True)]
        suspects.append(_Suspect(row, label, label_cells, values, through))
    return suspects


def _mark_totals(suspects: list[_Suspect], label_columns: int, *, downwards: bool) -> None:
    """Compare each suspect with the rows between it and an earlier one, leaving out the totals already found."""
    whole = suspects[-1].through
    removed = [0.0] * len(whole)
    starts = [removed]
    for suspect in suspects if downwards else reversed(suspects):
        own = [value or 0.0 for value in suspect.values]
        passed = _minus(suspect.through, own) if downwards else _minus(whole, suspect.through)
        net = _minus(passed, removed)
        blocks = (_minus(net, start) for start in starts[:-_NEAREST_BLOCKS:-1] + starts[:3])
        suspect.is_total = suspect.is_total or any(_totals(suspect, block, label_columns) for block in blocks)
        if suspect.is_total:
            removed = _minus(removed, [-value for value in own])
            starts.append(net)
        elif suspect.label or not suspect.label_cells:  # It may total the rows on its other side.
            starts.append(_minus(net, [-value for value in own]))


def _unmark_chance_matches(suspects: list[_Suspect]) -> None:
    """Where most rows with some label (or with none) are data, one in the middle that adds up does so by chance."""
    rows_with = Counter(suspect.label for suspect in suspects[1:-1])
    totals_with = Counter(suspect.label for suspect in suspects[1:-1] if suspect.is_total)
    for suspect in suspects[1:-1]:
        suspect.is_total &= totals_with[suspect.label] > rows_with[suspect.label] * (0.5 if suspect.label else 0.9)


def _unmark_namesake(suspects: list[_Suspect], label_columns: int) -> None:
    """One number is too little to make the table's only total of a complete row in its middle."""
    totals = [suspect for suspect in suspects if suspect.is_total]
    if len(totals) == 1 and (only := totals[0]) in suspects[1:-1] and only.label_cells == label_columns > 1:
        only.is_total = sum(map(bool, only.values[:-1])) > 1


def _minus(left: list[float], right: list[float]) -> list[float]:
    return [a - b for a, b in zip(left, right, strict=True)]


def _lacks_labels(suspect: _Suspect, label_columns: int) -> bool:
    return suspect.label_cells <= 1 and suspect.label_cells < label_columns


def _totals(suspect: _Suspect, block: list[float], label_columns: int) -> bool:
    """The less a row looks like a total, the more of its numbers must add up."""
    size = round(block[-1])
    pairs = [(value, total) for value, total in zip(suspect.values[:-1], block, strict=False) if value]
    if not pairs or not size:
        return False
    divisor = size if suspect.label and re.search("(?i)^(?!total/).*(?:average|평균)", suspect.label) else 1
    agreeing = sum(agree(value, total / divisor, size if suspect.label else 0) for value, total in pairs)
    is_bare = _lacks_labels(suspect, label_columns)
    if suspect.label and (is_bare or suspect.says_total):
        return agreeing >= (len(pairs) / 2 if size == 1 or not is_bare else 1)
    if suspect.label:
        return size > 1 and agreeing > len(pairs) / 2
    if not suspect.label_cells and (label_columns or suspect.values[0] is None):
        return size > 1 and agreeing >= len(pairs) / 2
    return size > 2 and agreeing == len(pairs) > 1


def agrees_in_sql(value: str, total: str, rounded_parts: str) -> str:
    """Null where either side is missing, or the value is zero and so proves nothing."""
    return f"abs(nullif({value}, 0) - {total}) <= greatest(0.0051, least({rounded_parts} / 2, abs({value}) / 1000))"


def agree(value: float, total: float, rounded_parts: int) -> bool:
    """Equal to the cent, or as near as the rounding of each part explains, within one part in a thousand."""
    size = abs(value)
    return abs(value - total) <= max(min(0.0051, size / 100), size * 1e-11, min(rounded_parts / 2, size / 1000))
