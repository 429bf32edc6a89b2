import os

import pytest

from factbound.data import PSEUDONYM
from factbound.data.privacy import replacement
from factbound.errors import InputError

PEOPLE = """Prepared by Zebulon Quartz
Full Name,Email,Phone,Product Name,Comment,Spend
Zebulon Quartz,zq@example.com,010-1234-5678,Green Tea,Write to zq@example.com or call 01012345678.,5
김민수,kim@example.com,010-2222-3333,김치전,김민수님 요청 (02-555-0199),7
Will,will@example.com,-,Black Tea,Referred by zebulon quartz; will return,9
"""


def personal(dataset):
    return [column.name for column in dataset.profile.tables[0].columns if column.personal]


@pytest.mark.parametrize("before", [[""] * 250, ["0"]], ids=["blanks", "a zero"])
def test_resident_numbers_are_found_whatever_comes_before_them(read, before):
    cells = [*before, *(f"8503{day:02}1234567" for day in range(1, 21))]
    assert personal(read("visit,memo\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells)))) == ["memo"]


def test_no_real_value_survives_outside_the_private_folder(read):
    dataset = read(PEOPLE)
    assert personal(dataset) == ["Full Name", "Email", "Phone"]
    stored = b"".join(file.read_bytes() for file in dataset.database.parent.iterdir()).lower()
    shown = str(dataset.query("FROM t").rows).lower()
    for value in ("zebulon", "example.com", "1234-5678", "01012345678", "김민수", "555-0199"):
        assert value.encode() not in stored and value not in shown
    assert "green tea" in shown and "will return" in shown


@pytest.mark.skipif(os.name == "nt", reason="Windows has no POSIX modes")
def test_only_the_owner_can_read_the_private_folder(read):
    private = read(PEOPLE).database.parent.parent / "private"
    assert private.stat().st_mode & 0o777 == 0o700
    assert [file.stat().st_mode & 0o777 for file in private.iterdir()] == [0o600, 0o600]


def test_a_request_is_hidden_and_an_answer_revealed(read):
    dataset = read(PEOPLE)
    (zebulon, phone), (kim, _), _ = dataset.query('SELECT "Full Name", Phone FROM t').rows
    hidden = dataset.pseudonyms.hide("What will ZEBULON QUARTZ (010 1234 5678) and 김민수의 팀 spend?")
    assert hidden == f"What will {zebulon} ({phone}) and {kim}의 팀 spend?"
    assert dataset.pseudonyms.reveal(f"{zebulon}, {kim}의 email_campaign") == "Zebulon Quartz, 김민수의 email_campaign"
    assert PSEUDONYM.fullmatch(kim) and not PSEUDONYM.search("email_campaign")


def test_pseudonyms_join_across_tables_and_depend_on_the_key(write, open_files):
    files = write("email,age\nAnn@x.org,30\nbo@x.org,40\n", "a.csv"), write("buyer,qty\nann@x.org,2\n", "b.csv")
    dataset = open_files(*files)
    assert dataset.query("SELECT age FROM a JOIN b ON email = buyer").rows == [(30,)]
    assert open_files(*files, key=dataset.pseudonyms.key).digest() == dataset.digest() != open_files(*files).digest()


def test_values_whose_short_pseudonyms_collide_stay_apart(read, monkeypatch):
    monkeypatch.setattr(replacement, "_SHORT", 1)
    dataset = read("email\n" + "".join(f"p{n}@x.org\n" for n in range(100)))
    assert dataset.query("SELECT count(DISTINCT email) FROM t").rows == [(100,)]


def test_personal_columns_are_found_by_header_and_by_content(read):
    columns = {
        "who": ("John Smith", "Mary Jones", "David Lee"),
        "비고": ("김민수", "이서연", "박지훈"),
        "고객명": ("남궁억", "제갈량", "선우용녀"),
        "paid with": ("4111 1111 1111 1111", "5500-0000-0000-0004", "4012888888881881"),
        "번호": ("900101-1234567", "851231-2345678", "010505-3456789"),
        "휴대폰": ("1012345678", "1022223333", "1099998888"),
    }
    others = {
        "Campaign Name": ("Mary Christmas", "Back To School", "Big John Sale"),
        "동네": ("성수동", "한남동", "강서구"),
        "order": ("4000000000000001", "4000000000000003", "4000000000000004"),
        "Mobile": ("yes", "no", "yes"),
        "Customer": ("Small Business", "Home Office", "Consumer"),
    }
    both = columns | others
    dataset = read("\n".join(map(",".join, [both, *zip(*both.values(), strict=True)])))
    assert personal(dataset) == list(columns)


def test_options_correct_the_guess(read):
    dataset = read(PEOPLE, personal=["t.spend"], reveal=["Email"])
    email, spend = dataset.query("SELECT Email, Spend FROM t").rows[0]
    assert email == "zq@example.com" and dataset.pseudonyms.reveal(spend) == "5" != spend
    with pytest.raises(InputError, match='--personal names "Spnd"'):
        read(PEOPLE, personal=["Spnd"])


def test_the_owner_can_see_real_values_that_are_still_marked(read):
    dataset = read(PEOPLE, pseudonymise=False)
    assert dataset.query("SELECT Email FROM t").rows[0] == ("zq@example.com",)
    assert "Email" in personal(dataset)


def test_logins_are_personal(read):
    assert personal(read("Login,Score\ntok,3\nybr,4\nkdr,5\n")) == ["Login"]


@pytest.mark.parametrize("others", ["Team,Score", "Product,Price", "City,Amount", "Item Name,Stock"])
def test_unknown_names_under_a_bare_header_are_personal(read, others):
    rows = "Tavish Okonkwo,a,3\nYsolde Brandvold,b,4\nKwabena Drizzt,c,5\n"
    assert personal(read(f"Name,{others}\n{rows}")) == ["Name"]


@pytest.mark.parametrize("others", ["Size,Price", "Category,Sold", "Product ID,Sold"])
def test_things_under_a_bare_header_are_not_personal(read, others):
    assert personal(read(f"Name,{others}\nGreen Tea,a,3\nCold Brew,b,4\nOat Milk,c,5\n")) == []


@pytest.mark.parametrize(
    ("header", "hidden"),
    [
        ("ann@example.com,Sales by John Smith,Units,Total", ["ann@", "john"]),
        ("Alice Zed,Tavish Okonkwo,Peter Quill,Grand Total", ["alice", "tavish", "peter"]),
        ("Alice,Tavish,Peter,Units", ["alice", "tavish", "peter"]),
        ("김민수,이서연,정하준,합계", ["김민수", "이서연", "정하준"]),
        ("Bill Amount,Grace Period,Mark Up,Net Sales", []),
        ("최소가,최대가,정상가,합계", []),
    ],
)
def test_people_in_headers_get_pseudonyms(read, header, hidden):
    dataset = read(f"day,{header}\n2024-01-02,$1,$2,$3,7\n2024-01-03,$4,$5,$9,8\n")
    stored = b"".join(file.read_bytes() for file in dataset.database.parent.iterdir()).lower()
    assert not [name for name in hidden if name.encode() in stored]
    names = dataset.query("FROM t").columns[1:]
    assert sum(bool(PSEUDONYM.search(name)) for name in names) == len(hidden)
    assert dataset.pseudonyms.reveal(",".join(names)) == header


def test_a_header_has_the_pseudonym_of_the_same_person_in_a_cell_unless_revealed(read):
    text = "Employee Name,Zebulon Quartz\nZebulon Quartz,1\n"
    result = read(text).query("FROM t")
    assert result.columns[1] == result.rows[0][0] != "Zebulon Quartz"
    assert read(text, reveal=["Zebulon Quartz"]).query("FROM t").columns[1] == "Zebulon Quartz"
