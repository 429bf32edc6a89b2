import pytest
from writers.sample import line

from factbound.reports.writers.citations import Mark, marked_at_end, marked_in_place


def shown(parts):
    return "".join(str(list(part.numbers)) if isinstance(part, Mark) else part.text for part in parts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No figures.", "No figures."),
        ("Sold {1:5} of {1:9} items.", "Sold 5 of 9[1] items."),
        ("Sold {1:5}, then {2:9}.", "Sold 5,[1] then 9.[2]"),
        ("나머지({1:5배})보다 높습니다.", "나머지(5배)보다[1] 높습니다."),
        ("{1:5}{2:9}", "59[1, 2]"),
        ("매출은 {1:5억 원}으로 늘었습니다.", "매출은 5억 원으로[1] 늘었습니다."),
    ],
)
def test_a_mark_follows_the_word_that_ends_a_run_of_figures(text, expected):
    assert shown(marked_in_place(line(text))) == expected


def test_a_caption_has_one_mark_at_its_end():
    assert shown(marked_at_end(line("{3:Fruit} leads {2:Dairy}"), 2)) == "Fruit leads Dairy[2, 3]"
