"""A long table is read by a sample of its rows. It must come out as if every cell had been looked at."""

import os
from datetime import datetime, timedelta

import pytest

from factbound.data.formats import sampled
from factbound.data.tidy import evidence
from factbound.errors import InputError

ROWS = 1_200
THOROUGH = os.environ.get("THOROUGH")
STYLES = {
    "plain": "Tea,{day:%Y-%m-%d},{qty},",
    "american": 'Tea ,{day:%m/%d/%Y %I:%M %p},"${amount:,.2f}",{missing}',
    "european": 'Total Care,{day:%d.%m.%Y},"{qty},5 €","{qty},5%"',
    "zoned": 'Tea,{day:%Y-%m-%dT%H:%M:%S}.25+09:00,"({amount:,.0f})",{qty} kg',
}
SURPRISES = [
    "TEA,,1,",
    "Tea,,1.5,",
    "Tea,2024-02-31,1,",
    "Tea,31/01/2024,1,",
    "Tea,2024-01-02T10:00:00-05:00,1,",
    "Tea,,007,",
    "Tea,,-,-",
    "Tea,,£5,8",
    "Tea,,pending,",
    "Total,,6600,",
    ",,6600,",
    "of which green,,1,",
    "Source: till,,,",
    " Tea,,1,",
    "item,day,qty,rare",
]


@pytest.fixture
def agree(read, monkeypatch):
    """Whether the text was read in one pass, once every way of reading it has given the same tables."""

    def outcome(text):
        try:
            return read(text).profile.tables
        except InputError as error:
            return str(error)

    def agree(text):
        careful, passes, read_like = outcome(text), [], sampled.read_like
        monkeypatch.setattr(evidence, "SAMPLE_ROWS", ROWS // 4)
        assert outcome(text) == careful
        monkeypatch.setattr(sampled, "SAMPLE_BYTES", 2_000)
        monkeypatch.setattr(sampled, "MAX_HIERARCHY_ROWS", 10)
        monkeypatch.setattr(sampled, "read_like", lambda *given: passes.append(read_like(*given)) or passes[0])
        assert outcome(text) == careful
        return any(passes)

    return agree


def lines(style):
    yield "item,day,qty,rare\n"
    for n in range(ROWS):
        day, missing = datetime(2024, 1, 1) + timedelta(minutes=97 * n), "N/A" if n % 3 else n
        yield STYLES[style].format(day=day, qty=1 + n % 10, amount=n * 3.7, missing=missing) + "\n"


@pytest.mark.parametrize("style", STYLES)
def test_usual_styles_are_read_in_one_pass(agree, style):
    assert agree("".join(lines(style)))


@pytest.mark.parametrize("surprise", SURPRISES if THOROUGH else SURPRISES[1::2])
@pytest.mark.parametrize(
    ("style", "at"), [(s, at) for s in STYLES for at in (ROWS + 1, 601)] if THOROUGH else [("plain", ROWS + 1)]
)
def test_a_surprise_outside_the_sample_is_noticed(agree, style, at, surprise):
    rows = list(lines(style))
    agree("".join([*rows[:at], f"{surprise}\n", *rows[at:]]))


def test_a_decimal_mark_that_another_column_proves_late_loses_no_cell(agree):
    agree("item,amount,rate\n" + "Tea,1.234,2\n" * 701 + 'Tea,2.5,"2,5"\n' + "Tea,1.234,2\n" * 500)
