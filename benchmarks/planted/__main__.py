"""Scores the built-in analyst on seeded tables: python -m benchmarks.planted --seeds 0:40"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.planted.cases import PATTERNS, planted_case
from benchmarks.planted.scoring import Score, score


def seed_range(text: str) -> range:
    start, stop = map(int, text.split(":"))
    if not 0 <= start < stop:
        raise ValueError(text)
    return range(start, stop)


def print_score(total: Score, verbose: bool) -> None:
    if verbose:
        print(*total.mistakes, *total.crashes, sep="\n")
    for name in (pattern.name for pattern in PATTERNS if total.planted[pattern.name]):
        print(f"{name:24}{total.found[name]:4} of {total.planted[name]}")
    print(f"Recall: {total.recall:.1%} ({total.found.total()} of {total.planted.total()})")
    share = total.fooled / total.noise_tables
    print(f"Noise tables with a claimed pattern: {share:.1%} ({total.fooled} of {total.noise_tables})")
    print(f"Crashes: {len(total.crashes)}")


def print_effects(seeds: range) -> None:
    effects = defaultdict(list)
    for seed in seeds:
        for name, truth in planted_case(seed).truths.items():
            effects[name].append(truth.effect)
    print("| Pattern | Planted | Size: median (range) | Unit | Oracle z: median (range) |\n|---|--:|--:|---|--:|")
    for name, planted in sorted(effects.items()):
        sizes, zs = [effect.size for effect in planted], [effect.z for effect in planted if effect.z]
        print(f"| {name} | {len(planted)} | {_spread(sizes)} | {planted[0].unit} | {_spread(zs)} |")


def _spread(values: list[float]) -> str:
    return f"{median(values):.3g} ({min(values):.3g} to {max(values):.3g})" if values else ""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planted", description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="0:40", metavar="START:STOP")
    parser.add_argument("--verbose", action="store_true", help="list each miss, false claim and crash")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each table with its findings and draft")
    parser.add_argument("--effects", action="store_true", help="print the planted effect sizes and run nothing")
    options = parser.parse_args()
    if options.effects:
        print_effects(options.seeds)
    else:
        print_score(score(options.seeds, options.keep), options.verbose)


if __name__ == "__main__":
    main()
