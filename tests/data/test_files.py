import json
import shutil
from datetime import date

import duckdb
import openpyxl
import pytest

from factbound.catalogue import entries
from factbound.data import Dataset, load
from factbound.errors import InputError


def test_a_folder_gives_a_described_table_for_each_file(write, open_files):
    for name in ("매출.csv", "2024 costs [v2].TSV", "order.csv"):
        write("item,qty\na,1\nb,\na,4\n", name)
    write("Read me first", "README.txt")
    write("lock", "~$book.xlsx")
    definitions = write(json.dumps([{"column_name": "qty", "column_desc": "Units"}]), "column_definitions.json")
    tables = open_files(definitions.parent).profile.tables
    assert [table.name for table in tables] == ["t_2024_costs_v2", "order_data", "매출"]
    assert tables[0].notes[0].values == {"files": "README.txt"}
    item, qty = tables[2].columns
    assert (item.type, item.distinct, item.values) == ("text", 2, ["a", "b"])
    assert (qty.type, qty.nulls, qty.distinct, qty.min, qty.max, qty.sum) == ("integer", 1, 2, 1, 4, 5)
    assert qty.description == "Units"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", "a,b\n\n", "no rows"),
        ("t.xlsx", "not a workbook", "not a workbook"),
        ("t.parquet", "not Parquet", "not a Parquet file"),
        ("t.pdf", "%PDF", "Save it as"),
    ],
)
def test_unreadable_input_names_its_cause_and_leaves_nothing(write, tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load([str(write(content, name))], tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_missing_file_is_an_input_error(open_files, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        open_files(tmp_path / "nowhere.csv")


@pytest.mark.parametrize(("encoding", "word"), [("cp949", "서울특별시 강남구"), ("cp1252", "Crème brûlée à Genève")])
def test_one_foreign_word_in_a_long_file_decides_the_encoding(write, open_files, encoding, word):
    dataset = open_files(write("place,qty\n" + "London,1\n" * 3000 + f"{word},2\n", encoding=encoding))
    assert dataset.query("SELECT place FROM t WHERE qty = 2").rows == [(word,)]


def test_a_workbook_gives_a_table_for_each_sheet_that_holds_one(tmp_path, open_files):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["These figures were exported from the till."])
    sales = book.create_sheet("Sales")
    for row in (["Report"], [], ["region", "day", "rate"], ["East", date(2024, 1, 2), 1.234], [None, None, "#DIV/0!"]):
        sales.append(row)
    sales.merge_cells("A4:A5")
    costs = book.create_sheet("Costs")
    for row in (["item", "cost"], ["rent", 5]):
        costs.append(row)
    book.save(tmp_path / "book.xlsx")
    dataset = open_files(tmp_path / "book.xlsx")
    assert dataset.query("FROM book_Sales").rows == [("East", "2024-01-02", 1.234), ("East", None, None)]
    assert dataset.query("FROM book_Costs").rows == [("rent", 5)]
    keys = {note.key for note in dataset.profile.tables[0].notes}
    assert keys == {"title", "merged_cells", "valueless_cells", "sheets_left_out"}


def test_parquet_keeps_its_types_and_has_its_text_read(tmp_path, open_files):
    cells = "1::UTINYINT n, 2.50 price, 0.1::FLOAT f, 'nan'::DOUBLE gap, '2024-01-02' AS day, [1, 2] tags, 7::UBIGINT u"
    duckdb.connect().sql(f"SELECT {cells}").write_parquet(str(tmp_path / "t.parquet"))
    dataset = open_files(tmp_path / "t.parquet")
    assert dataset.query("FROM t").rows == [(1, 2.5, 0.1, None, "2024-01-02", "[1,2]", 7)]
    types = [column.type for column in dataset.profile.tables[0].columns]
    assert types == ["integer", "number", "number", "number", "date", "text", "integer"]
    assert [note.key for note in dataset.profile.tables[0].notes] == ["missing_marks"]


def test_the_digest_follows_the_contents_and_not_their_order(read):
    texts = ("a,1\nb,2\n", "b,2\na,1\n", "a,2\nb,1\n")
    first, reordered, swapped = (read("name,qty\n" + text).digest() for text in texts)
    assert first == reordered != swapped


def test_a_moved_run_opens_and_shows_changed_data(write, tmp_path):
    load([str(write("name,qty\na,1\n"))], tmp_path / "run").close()
    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    with Dataset.open(moved) as dataset:
        stored = {"t": dataset.profile.tables[0].digest}
        assert dataset.digest() == stored
    with duckdb.connect(dataset.database) as con:
        con.execute("UPDATE t SET qty = 2")
    with Dataset.open(moved) as dataset:
        assert dataset.digest() != stored


def test_every_note_is_worded_in_both_languages():
    assert entries("en", "data").keys() == entries("ko", "data").keys()
