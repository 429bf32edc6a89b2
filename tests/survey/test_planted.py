"""A quick subset of `python -m benchmarks.planted`. With so few tables, the bounds allow one unlucky draw."""

from benchmarks.planted.scoring import score

SEEDS = range(1, 30, 7)


def test_planted_patterns_are_found_and_noise_is_left_alone():
    total = score(SEEDS)
    assert not total.crashes, total.crashes[0]
    assert total.planted.total() - total.found.total() <= 1, total.mistakes
    assert total.fooled <= 1, total.mistakes
