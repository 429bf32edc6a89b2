"""A seeded table, written in a random style, must read back as itself."""

import csv
import gzip
import io
import json
import random
from datetime import date, timedelta

import openpyxl
import pytest

NAMES = ["day", "item", "code", "qty", "amount"]
ITEMS = {
    "cp949": ["미역국", "생강차, 대", "김치찌개"],
    "cp932": ["みそ汁", "緑茶, 大", "おにぎり"],
    "cp1252": ["Crème brûlée", "Thé, glacé", 'Pâté 5"'],
}
DAYS = ["{0}", "{0:%d/%m/%Y}", "{0.month}/{0.day}/{0:%y}", "{0:%d.%m.%Y}", "{0:%d %b %Y}", "{0:%Y. %m. %d.}"]
MARKS = [{}, {",": ""}, {",": ".", ".": ","}, {",": " ", ".": ","}]


def draw_table(draw, items):
    return [
        (
            date(2024, 1, 13) + timedelta(3 * n),
            draw.choice(items),
            f"{draw.randrange(1, 9999):05}",
            None if n % 7 == 5 else draw.randrange(1, 500),
            draw.randrange(-(10**6), 10**8) / 100,
        )
        for n in range(draw.randrange(8, 40))
    ]


def spelled(draw):
    """A function that writes a row's cells as text, in one style."""
    day, marks, missing = draw.choice(DAYS), str.maketrans(draw.choice(MARKS)), draw.choice(["", "-", "N/A", "NULL"])
    sign, negative, pad = draw.choice(["", "$"]), draw.choice(["-{}", "({})", "{}-"]), draw.choice(["", " "])

    def spell(when, item, code, qty, amount):
        size = sign + f"{abs(amount):,.2f}".translate(marks)
        money = negative.format(size) if amount < 0 else size
        return [day.format(when) if when else "", item + pad, code, missing if qty is None else qty, money]

    return spell


def laid_out(draw, records, spell):
    def total(label, part):
        return spell(None, label, "", sum(row[3] or 0 for row in part), round(sum(row[4] for row in part), 2))

    cut = draw.randrange(3, len(records) - 2)
    has_subtotals, total_at = draw.random() < 0.4, draw.choice(["top", "bottom", None])
    rows = [total("Total", records)] * (total_at == "top")
    for part in (records[:cut], records[cut:]):
        rows += [spell(*row) for row in part] + [total("Subtotal", part)] * has_subtotals + draw.choice([[], [[]]])
    rows += [total("Grand total", records)] * (total_at == "bottom")
    title = draw.choice([[], [["Sales"], []], [["Sales report"], ["Exported:", "2024-06-01"]]])
    margin = draw.choice([[], [""]])
    return [margin + list(row) for row in [*title, NAMES, *rows, *draw.choice([[], [[], ["Source: till"]]])]]


def expected(records):
    return [(str(when), *rest) for when, *rest in records]


@pytest.mark.parametrize("seed", [*range(16), 103, 120])
def test_text(write, open_files, seed):
    draw = random.Random(seed)
    legacy = draw.choice(list(ITEMS))
    records, text = draw_table(draw, ITEMS[legacy]), io.StringIO()
    csv.writer(
        text,
        delimiter=draw.choice(",;\t|"),
        lineterminator=draw.choice(["\n", "\r\n", "\r"]),
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(laid_out(draw, records, spelled(draw)))
    content = text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", legacy, legacy]))
    file = write(gzip.compress(content), "t.csv.gz") if draw.random() < 0.2 else write(content)
    assert open_files(file).query("FROM t").rows == expected(records)


@pytest.mark.parametrize("seed", range(6))
def test_workbook(tmp_path, open_files, seed):
    draw, book = random.Random(seed), openpyxl.Workbook()
    records = draw_table(draw, draw.choice(list(ITEMS.values())))
    for row in laid_out(draw, records, draw.choice([spelled(draw), lambda *cells: cells])):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert open_files(tmp_path / "t.xlsx").query("FROM t").rows == expected(records)


@pytest.mark.parametrize("seed", range(4))
def test_json(write, open_files, seed):
    draw = random.Random(seed)
    records, spell = draw_table(draw, ITEMS["cp949"]), spelled(draw)
    written = [dict(zip(NAMES, spell(*row), strict=True)) for row in records]
    nested = [{"sale": record} for record in written]
    text = draw.choice(
        [json.dumps(written), json.dumps({"rows": nested}, indent=2), "\n".join(map(json.dumps, nested))]
    )
    file = write(text, "t.json", draw.choice(["utf-8", "utf-16"]))
    assert open_files(file).query("FROM t").rows == expected(records)
