import gzip
import json

import duckdb
import openpyxl
import pytest

from factbound.data import Dataset, limits
from factbound.errors import FormulaError, InputError

WIDE = range(limits.MAX_COLUMNS + 1)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", ",".join(f"c{n}" for n in WIDE) + "\n1\n", "5,000 columns"),
        ("t.json", json.dumps([{f"c{n}": n for n in WIDE}]), "5,000 columns"),
        ("t.jsonl", '{"a":' * 40 + "1" + "}" * 40, "32 levels"),
        ("t.csv", "".join(f"Shop {n}\nitem,qty,cost\nTea,1,2\n\n" for n in range(201)), "200 tables"),
    ],
    ids=["csv", "json", "nesting", "tables"],
)
def test_too_many_columns_levels_or_tables_are_refused(write, open_files, name, content, cause):
    with pytest.raises(InputError, match=cause):
        open_files(write(content, name))


def test_too_much_data_is_refused_packed_or_not(write, open_files, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_COPIED_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 10_000)
    text = b"a,b\n" + b"x,1\n" * 5_000
    for file in (write(text), write(gzip.compress(text), "t.csv.gz")):
        with pytest.raises(InputError, match="Save it as Parquet"):
            open_files(file)
    openpyxl.Workbook().save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="unpacks to over"):
        open_files(tmp_path / "t.xlsx")


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused(tmp_path, open_files):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="100 million cells"):
        open_files(tmp_path / "t.xlsx")


def test_the_memory_limit_comes_from_the_option_or_the_environment(read, monkeypatch):
    hungry = "SELECT len(list(range)) FROM range(20000000)"
    with pytest.raises(FormulaError, match="memory"):
        read("a\n1\n", memory_limit="100MB").query(hungry)
    monkeypatch.setenv(limits.MEMORY_VARIABLE, "plenty")
    with pytest.raises(InputError, match="not a size"):
        read("a\n1\n")
    monkeypatch.setenv(limits.MEMORY_VARIABLE, "1MB")
    with pytest.raises(InputError, match="--memory-limit"):
        read("a\n1\n")


@pytest.fixture
def large_parquet(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COPIED_PARQUET_BYTES", 0)

    def large_parquet(label="'Tea'"):
        file = tmp_path / "t.parquet"
        cells = f"{label} AS item, '2024-01-02' AS day, 0.1::DOUBLE AS amount"
        duckdb.connect().sql(f"SELECT {cells} FROM range(3)").write_parquet(str(file))
        return file

    return large_parquet


def test_large_parquet_is_read_where_it_lies_and_cannot_be_written(large_parquet, open_files):
    file = large_parquet()
    before, dataset = file.read_bytes(), open_files(file)
    (table,) = dataset.profile.tables
    assert table.in_place == str(file.resolve())
    assert dataset.query("SELECT max(day), sum(amount) FROM t").rows == [("2024-01-02", 0.3)]
    copy = f"COPY (SELECT 1) TO '{file}' (USE_TMP_FILE false)"
    for query in (copy, f"SELECT 1; {copy}", f"WITH c AS ({copy}) FROM c", f"EXPLAIN ANALYZE {copy}", f"FROM '{file}'"):
        with pytest.raises(FormulaError):
            dataset.query(query)
    assert file.read_bytes() == before


def test_several_files_can_be_read_in_place(large_parquet, open_files, tmp_path):
    other = large_parquet("'Rice'").rename(tmp_path / "it's [1].parquet")
    assert open_files(other, large_parquet()).query("SELECT count(*) FROM it_s_1, t").rows == [(9,)]


def test_a_change_to_a_file_read_in_place_shows(large_parquet, open_files):
    dataset = open_files(large_parquet())
    stored = {"t": dataset.profile.tables[0].digest}
    assert dataset.digest() == stored
    file = large_parquet("'Rice'")
    with Dataset.open(dataset.database.parents[1]) as later:
        assert later.digest() != stored
        file.unlink()
        assert later.digest() == {}


def test_a_script_is_told_why_it_cannot_read_a_file_in_place(large_parquet, open_files):
    database = open_files(large_parquet()).database
    with duckdb.connect(database, read_only=True) as con, pytest.raises(duckdb.Error, match="too large for scripts"):
        con.execute("SET enable_external_access = false").execute("FROM t")


@pytest.mark.parametrize("label", ["'ann@example.com'", "if(range = 0, 'TEA', 'Tea')"])
def test_large_parquet_is_copied_if_its_cells_must_change(large_parquet, open_files, label):
    dataset = open_files(large_parquet(label))
    assert dataset.profile.tables[0].in_place is None
    ((item,),) = dataset.query("SELECT DISTINCT item FROM t").rows
    assert "@" not in item
