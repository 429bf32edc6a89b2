import bz2
import gzip
import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing
from datetime import date

import duckdb
import openpyxl
import pytest

from factbound.data import load
from factbound.errors import InputError

CLEAN = "item,day,amount\n차,2024-01-02,1.234\nRice,2024-01-03,\n"
ROWS = [("차", "2024-01-02", 1.234), ("Rice", "2024-01-03", None)]
NAMES = ["item", "day", "amount"]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]


def contents(dataset):
    results = {table.name: dataset.query(f"FROM {table.name}") for table in dataset.profile.tables}
    return {name: [tuple(result.columns), *result.rows] for name, result in results.items()}


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_reads_as_the_plain_one(write, open_files, suffix, packer):
    packed = packer.compress(CLEAN.encode("utf-16"))
    dataset = open_files(write(packed, f"t.csv.{suffix}"))
    assert contents(dataset) == {"t": [tuple(NAMES), *ROWS]}
    assert dataset.profile.tables[0].source == f"t.csv.{suffix}"
    with pytest.raises(InputError, match="cut short"):
        open_files(write(packed[:-9], f"cut.csv.{suffix}"))


def test_a_zip_archive_reads_as_a_folder(tmp_path, open_files):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("../export/sales.csv", CLEAN)
        archive.writestr("__MACOSX/._sales.csv", "\0")
        archive.writestr("README.txt", "Hello")
        archive.writestr("column_definitions.json", '[{"column_name": "item", "column_desc": "Sold"}]')
    (table,) = open_files(tmp_path / "export.zip").profile.tables
    assert (table.name, table.rows, table.columns[0].description) == ("sales", 2, "Sold")
    assert table.notes[-1].values == {"files": "README.txt"}


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"status": "ok", "response": {"items": RECORDS}},
        [NAMES, *ROWS],
        {"columns": NAMES, "data": ROWS},
        {name: [record[name] for record in RECORDS] for name in NAMES},
        {name: {str(at): record[name] for at, record in enumerate(RECORDS)} for name in NAMES},
    ],
)
def test_the_usual_shapes_of_json_give_the_same_table(write, open_files, document):
    file = write(json.dumps(document, indent=1, ensure_ascii=False), "t.json", "utf-8-sig")
    assert contents(open_files(file)) == {"t": [tuple(NAMES), *ROWS]}


def test_nested_records_become_columns_and_their_lists_tables(write, open_files):
    orders = [
        {"id": 12345678901234567890, "to": {"city": "Seoul", "zip": "01234"}, "lines": [{"qty": 1}, {"qty": 2}]},
        {"id": 2, "to": None, "lines": {"qty": 5}, "tags": ["new"]},
    ]
    assert contents(open_files(write("\n".join(map(json.dumps, orders)), "t.jsonl"))) == {
        "t": [
            ("_row", "id", "to.city", "to.zip", "tags"),
            (1, "12345678901234567890", "Seoul", "01234", None),
            (2, "2", None, None, '["new"]'),
        ],
        "t_lines": [("_parent_row", "qty"), (1, 1), (1, 2), (2, 5)],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a":', "not valid JSON"),
        ('[{"a": 1}, 2]', "item 2"),
        ('[{"a": 1, "a": 2}]', "twice"),
        ('{"data": []}', "no rows"),
    ],
)
def test_json_that_would_lose_values_is_refused(write, open_files, text, cause):
    with pytest.raises(InputError, match=cause):
        open_files(write(text, "t.json"))


def test_settings_in_a_folder_are_not_data(write, open_files):
    write('{"theme": "dark"}', "settings.json")
    (table,) = open_files(write(CLEAN).parent).profile.tables
    assert table.notes[-1].values == {"files": "settings.json"}


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
def test_a_database_file_gives_its_tables_and_is_left_as_it_was(tmp_path, open_files, engine):
    file = tmp_path / "shop #1.db"
    with closing(engine.connect(str(file))) as con:
        con.execute("CREATE TABLE sales (item TEXT, day DATE, amount DOUBLE)")
        con.executemany("INSERT INTO sales VALUES (?, ?, ?)", ROWS)
        con.execute("CREATE TABLE stores AS SELECT '007' AS code")
        con.execute("CREATE TABLE unused (n INTEGER)")
        con.execute("CREATE VIEW recent AS SELECT * FROM sales")
        con.commit()
    before = file.read_bytes()
    dataset = open_files(file)
    assert contents(dataset) == {"shop_1_sales": [tuple(NAMES), *ROWS], "shop_1_stores": [("code",), ("007",)]}
    assert dataset.profile.tables[0].notes[-1].values == {"tables": "recent, unused"}
    assert file.read_bytes() == before


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sales"], [], NAMES, *([item, date.fromisoformat(day), amount] for item, day, amount in ROWS)):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_a_workbook_with_macros_is_read(workbook, open_files):
    assert open_files(workbook.rename(workbook.with_suffix(".xlsm"))).query("FROM t").rows == ROWS


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice writes these files")
@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_kinds_of_workbook_are_read(workbook, tmp_path, open_files, kind):
    profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, workbook], cwd=tmp_path, check=True)
    assert open_files(workbook.with_suffix(f".{kind}")).query("FROM t").rows == ROWS


def test_text_named_xls_is_read_and_a_web_page_is_explained(write, open_files):
    assert open_files(write(CLEAN.replace(",", "\t"), "t.xls")).query("FROM t").rows == ROWS
    with pytest.raises(InputError, match="web page"):
        open_files(write("<html><table><tr><td>1</td></tr></table></html>", "page.xls"))


def test_zstandard_is_read_and_refused_when_cut_short(tmp_path, write, open_files):
    rows = duckdb.connect().sql("SELECT 'a' || chr(10) || chr(10) || range AS note, range AS qty FROM range(30000)")
    rows.write_csv(str(tmp_path / "t.csv.zst"))
    packed = (tmp_path / "t.csv.zst").read_bytes()
    assert open_files(write(packed, "t.csv.zst")).query("FROM t", 30_000).rows == rows.fetchall()
    with pytest.raises(InputError, match="cut short"):
        open_files(write(packed[:-9], "t.csv.zst"))


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "csv.zst", "duckdb"])
def test_a_path_may_hold_quotes_patterns_and_any_letters(tmp_path, monkeypatch, suffix):
    folder = tmp_path / ("자료 it's [1] {a,b} x=1 %s" + ' "*?' * (os.name != "nt"))
    folder.mkdir()
    (tmp_path / "임시 it's [1]").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "임시 it's [1]"))
    plain, cells = tmp_path / f"plain.{suffix}", "SELECT 'ann@example.com' AS email, 1 AS qty"
    with duckdb.connect(plain if suffix == "duckdb" else ":memory:") as con:
        con.execute(f"CREATE TABLE t AS {cells}" if suffix == "duckdb" else f"COPY ({cells}) TO '{plain}'")
    with load([str(plain.rename(folder / f"é's [t].{suffix}"))], folder / "run") as dataset:
        assert dataset.query("SELECT qty FROM é_s_t").rows == [(1,)]
