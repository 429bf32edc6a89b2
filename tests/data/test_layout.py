import pytest

from factbound.errors import InputError

HEADER, FIRST, SECOND = "name,qty,amount\n", "Tea,1,10\n", "Rice,2,25\n"
CLEAN = HEADER + FIRST + SECOND
EXPECTED = [("name", "qty", "amount"), ("Tea", 1, 10), ("Rice", 2, 25)]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (CLEAN, set()),
        ("name,qty,amount\r\nTea,1,10\nRice,2,25\r\n\r\n,,\n", set()),
        (CLEAN.replace("\n", ",\r"), set()),
        ("sep=;\n" + CLEAN.replace(",", ";"), {"title"}),
        ("Sales by product\nExported:,2024-01-01\n\n" + CLEAN, {"title_many"}),
        (HEADER + "\n" + FIRST + HEADER + SECOND, {"empty", "repeated_header"}),
        (CLEAN.replace(",", " , "), {"spaces"}),
        (CLEAN + "\n* provisional\nSource: till\n", {"footnote_many", "empty"}),
        (HEADER + ",-,$\n" + FIRST + SECOND, {"header_rows"}),
        (",Figures,\n" + CLEAN, {"header_rows"}),
        (",name,qty,amount\n,Tea,1,10\n,Rice,2,25\n", {"empty_columns"}),
        (CLEAN + "Total,3,35\n", {"total"}),
        (HEADER + "합계,3,35\n" + FIRST + SECOND, {"total"}),
        (CLEAN + ",3,35\n", {"total"}),
        (CLEAN + "Total,3,35\nAverage,1.5,17.5\n", {"total_many"}),
    ],
)
def test_a_file_as_people_save_it_reads_as_its_clean_twin(table, text, notes):
    rows, found = table(text)
    assert rows == EXPECTED
    assert set(found) == notes


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",Sales,,Cost,\nRegion,Q1,Q2,Q1,Q2\nA,1,2,3,4\n", ("Region", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2")),
        (
            "Region,In,,Out,\n,2023,2024,2023,2024\nA,1,2,3,4\n",
            ("Region", "In 2023", "In 2024", "Out 2023", "Out 2024"),
        ),
        ("Region,2021,2022\nA,1999,2001\n", ("Region", "2021", "2022")),
        (",a,a,A\n0,1,2,3\n", ("column_1", "a", "a_2", "A_3")),
        ("Q1: age,Q2: score\n30,4\n", ("Q1: age", "Q2: score")),
        ('"it\'s ""x""",rowid\n30,4\n', ('it\'s "x"', "rowid")),
        ("amount\n1,234\n", ("amount",)),
        ("Ann,ann@example.com,3\n", ("column_1", "column_2", "column_3")),
    ],
)
def test_columns_get_usable_names(table, text, names):
    rows, _ = table(text)
    assert rows[0] == names
    assert len(rows) == 2


def test_the_header_row_can_be_named(table):
    assert table("x,y\na,b\nc,d\n", header_row=2)[0] == [("a", "b"), ("c", "d")]


def test_subtotals_between_groups_and_a_total_on_top_are_left_out(table):
    rows, notes = table(
        "region,item,qty\nTotal,,10\nEast,a,1\nEast,b,2\nEast Total,,3\n\nWest,a,3\nWest,b,4\nWest Total,,7\n"
    )
    assert [row[2] for row in rows[1:]] == [1, 2, 3, 4]
    assert notes["total_many"].values["rows"] == "2, 5, 9"


@pytest.mark.parametrize(
    "body",
    [
        "Shell,10\nBP,25\nTotal,17\nEni,4\n",
        "Shell,10\nBP,20\nEni,30\nOMV,60\n",
        "Soap,1\nGel,2\nTotal Care,3\nSoap,1\nTotal Care,9\nGel,5\nTotal Care,2\nGel,20\n",
        "Soap,1\nGel,2\n,3\nSoap,7\n,2\nGel,30\n",
        "Soap,1\nGel,2\nZinc,\n",
    ],
)
def test_real_rows_that_look_like_totals_or_footnotes_stay(table, body):
    assert len(table("name,qty\n" + body)[0]) == 1 + body.count("\n")


def test_a_total_that_does_not_add_up_is_a_warning(table):
    rows, notes = table("day,shop,qty\n2024-01-01,a,1\n2024-01-02,b,2\nTotal,,50\n")
    assert rows[1:] == [("2024-01-01", "a", 1), ("2024-01-02", "b", 2)]
    assert notes["total_unmatched"].warning


def test_extra_fields_stop_the_load_until_the_user_decides(table):
    text = CLEAN + "Salt,3,1,200\n"
    with pytest.raises(InputError, match=r"Row 4 .* 4 fields .* --extra-fields keep"):
        table(text)
    assert table(text, extra_fields="keep")[0][-1] == ("Salt", 3, 1, 200)


def test_a_short_row_is_kept_and_noted(table):
    rows, notes = table(HEADER + "Tea,1\n" + SECOND)
    assert rows[1] == ("Tea", 1, None)
    assert notes["short"].values["rows"] == "2"


def test_quoted_fields_keep_their_contents(table):
    assert table('a,b\n"x,\n\n""y""",1\n5" pipe,2\n')[0][1:] == [('x,\n\n"y"', 1), ('5" pipe', 2)]


def test_an_unclosed_quote_cannot_swallow_rows(table):
    with pytest.raises(InputError, match=r"row 2 .*quotation mark"):
        table(HEADER + 'Tea,"1,10\n' + SECOND)
