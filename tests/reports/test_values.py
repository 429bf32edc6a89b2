import pytest

from factbound.reports.particles import fit_particle
from factbound.reports.values import write


@pytest.mark.parametrize(
    ("cell", "unit", "english", "korean"),
    [
        (2.5, "KRW", "₩2.50", "2.50원"),
        (1234.5, "", "1,235", "1,235"),
        (9_996_000, "", "10.0 million", "1,000만"),
        (99_960_000, "", "100 million", "9,996만"),
        (99_996_000, "", "100 million", "1.00억"),
        (999_600_000, "", "1.00 billion", "10.0억"),
        (-1.25e12, "KRW", "−₩1.25 trillion", "−1.25조 원"),
        (1e30, "", "1.00e+30", "1.00e+30"),
        (-1e-12, "", "−1.00e-12", "−1.00e-12"),
        (-0.0, "%", "0.0%", "0.0%"),
        (0.00004, "%", "0.0040%", "0.0040%"),
        (0.99996, "%", "99.996%", "99.996%"),
        (0.999, "x", "0.999×", "0.999배"),
        (0.031, "pp", "3.1 pp", "3.1%p"),
    ],
)
def test_value_is_written_for_its_language(cell, unit, english, korean):
    assert [write(cell, "DOUBLE", unit, lang).replace("\u00a0", " ") for lang in ("en", "ko")] == [english, korean]


@pytest.mark.parametrize(
    ("value", "typed", "fitted"),
    [
        ("3.1%p", "을", "를"),
        ("1.25조", "은", "는"),
        ("3,100만", "로", "으로"),
        ("2025년 5월", "으로", "로"),
        ("2분기", "이었다", "였다"),
        ("10", "가", "이"),
        ("7", "으로", "로"),
        ("5km", "을", "를"),
        ("300g", "를", "을"),
        ("서울(본점)", "는", "은"),
        ("라면", "”는", "”은"),
        ("라면", "란", "이란"),
        ("3", "가지", "가지"),
    ],
)
def test_particle_follows_the_value(value, typed, fitted):
    assert fit_particle(value, typed) == fitted
