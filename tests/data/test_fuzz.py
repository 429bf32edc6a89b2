"""Any file gives tables or an InputError, and no cell is lost without a note. THOROUGH=1 tries many more."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import duckdb
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factbound.data import load
from factbound.errors import InputError

TIMES = 40 if os.environ.get("THOROUGH") else 1
TEXT = b"item,day,qty\nTea,2024-01-02,1\nRice,2024-01-03,2.5\n"
LOOKALIKES = [
    *("", "", "", " ", "Total", "Subtotal", "Net income", "of which x", "Source: till", "합계", "(kg)", "Date", "name"),
    *("0", "1", "2", "3", "-1", "1.5", "1,234", "1.234", "(5)", "12%", "$3", "007", "1e99", "1e308", "9" * 19, "5 CR"),
    *("2023", "2024", "2025", "Q1 2024", "Jan", "May-25", "2024-01-02", "1/2/24", "13/1/2024", "2024-01-02 25:00"),
    *("2024-01-02T03:04:05+09:00", "45778", "20250501", "true", "N/A", "-", "ann@example.com", "John Smith", "row"),
]
cells = st.sampled_from(LOOKALIKES) | st.sampled_from(LOOKALIKES) | st.text(max_size=4)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | cells
keys = st.sampled_from(["a", "A", "b", "a.b", "", "0", "data", "columns", "_row", "*", "~/"]) | cells
documents = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4))


def fuzzed(examples):
    checks = list(HealthCheck)
    return settings(max_examples=examples * TIMES, derandomize=True, deadline=None, suppress_health_check=checks)


def outcome(name, content):
    """The profile's tables and all their names and cells as one text, or None for a refusal."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        try:
            dataset = load([str(Path(folder, name))], Path(folder, "run"))
        except InputError:
            return None
        with dataset:
            tables = dataset.profile.tables
            assert all(note.text("en") and note.text("ko") for table in tables for note in table.notes)
            results = [dataset.query(f'FROM "{table.name}"') for table in tables]
            assert [len(result.rows) for result in results] == [table.rows for table in tables]
            return tables, results


def as_csv(grid, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(grid)
    return text.getvalue().encode()


@st.composite
def grids(draw):
    """Columns of mostly alike cells, as in a table, with rows and cells of any kind among them."""
    kinds = draw(st.lists(st.lists(cells, min_size=1, max_size=3), min_size=1, max_size=6))
    usual = st.tuples(*map(st.sampled_from, kinds))
    unusual = st.lists(cells, max_size=len(kinds))
    names = [f"h{place}" for place in range(len(kinds))]
    return draw(st.lists(usual | usual | unusual | st.just(names), min_size=2, max_size=14))


@fuzzed(20)
@given(grids(), st.sampled_from(",;\t"))
def test_no_cell_of_a_grid_is_lost_without_a_note(grid, separator):
    if not (found := outcome("t.csv", as_csv(grid, separator))):
        return
    (table, *_), (result, *_) = found
    losses = ("title", "header_rows", "footnote", "repeated", "total", "part", "profit", "region", "missing", "strays")
    if len(result.columns) == max(map(len, grid)) > 1 and not any(n.key.startswith(losses) for n in table.notes):
        written = [[cell for cell in row if any(map(str.isalnum, cell))] for row in grid]
        body = [row for row in written if row][not any(note.key == "no_header" for note in table.notes) :]
        assert sum(cell is not None for row in result.rows for cell in row) >= sum(map(len, body))


@fuzzed(15)
@given(documents, st.sampled_from(["t.json", "t.jsonl"]))
def test_any_json(document, name):
    lines = document if isinstance(document, list) and name == "t.jsonl" else [document]
    outcome(name, "\n".join(map(json.dumps, lines)).encode())


@fuzzed(15)
@given(st.binary(max_size=60) | st.text('a1,;\t"\\\r\n \0\x1d\x1e\x1f\ufeff', max_size=30).map(str.encode))
def test_any_bytes(content):
    outcome("t.csv", content)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, book = tmp_path_factory.mktemp("samples"), openpyxl.Workbook()
    (folder / "t.csv").write_bytes(TEXT)
    for suffix, packer in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        (folder / f"t.csv.{suffix}").write_bytes(packer.compress(TEXT))
    with zipfile.ZipFile(folder / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("t.csv"), TEXT)
    for line in TEXT.decode().split():
        book.active.append(line.split(","))
    book.save(folder / "t.xlsx")
    with closing(sqlite3.connect(folder / "t.sqlite")) as con:
        con.executescript("PRAGMA page_size = 512; CREATE TABLE t AS SELECT 'Tea' AS item, 1.5 AS qty")
    with duckdb.connect(folder / "t.duckdb") as con:
        con.execute("CREATE TABLE t AS FROM read_csv(?)", [str(folder / "t.csv")])
        for name in ("t.parquet", "t.jsonl", "t.csv.zst"):
            con.execute(f"COPY t TO '{folder / name}'")
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


@fuzzed(40)
@given(st.data())
def test_a_file_cut_short_or_corrupted(samples, data):
    name = data.draw(st.sampled_from(list(samples)))
    whole = samples[name]
    at = data.draw(st.integers(0, len(whole) - 1))
    patch = data.draw(st.binary(max_size=4))
    outcome(name, whole[:at] + patch + whole[at + len(patch) :] if patch else whole[:at])


@pytest.mark.parametrize("sheet", ["<row><c r='A0'/></row>", "<row><c t='s'><v>99</v></c></row>", "<row r='x'>"])
def test_a_workbook_with_a_broken_sheet(samples, sheet):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(samples["t.xlsx"])) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", f"{sheet}</sheetData>".encode()))
    outcome("t.xlsx", changed.getvalue())
