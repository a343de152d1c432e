"""Sums up `llvm-cov export`, from standard input, and writes the missed branches to a file.

A branch is one outcome of one condition. Each use of a macro has branches of its own, and the
copies of an inline function count as one.
"""
import json
import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

LEAST_PERCENT = 95
GIVEN_BY_PORTS = {"BANKS_DIFFER"}
CODE_REGION, EXPANSION_REGION = 0, 1

Place = tuple[str, int, int]  # file, line, column
Region = list[int]


def source_of(name: str) -> str:
    return re.sub(r".*?\b(src|include)/", r"\1/", os.path.normpath(name), count=1)


def place_of(function: dict[str, Any], region: Region, file: int) -> tuple[Place, ...]:
    """Where a region stands, after the uses of macros that lead to it."""
    here = (source_of(function["filenames"][file]), region[0], region[1])
    for use in function["regions"]:
        if use[7] == EXPANSION_REGION and use[6] == file:
            return (*place_of(function, use, use[5]), here)
    return (here,)


def branch_counts(functions: list[dict[str, Any]]) -> Counter[tuple[tuple[Place, ...], str]]:
    counts: Counter[tuple[tuple[Place, ...], str]] = Counter()
    for function in functions:
        for branch in function["branches"]:
            place = place_of(function, branch, branch[6])
            if place[0][0].startswith("src/") and not is_constant(branch, place[-1]):
                counts[place, "true"] += branch[4]
                counts[place, "false"] += branch[5]
    return counts


def line_of(place: Place) -> str:
    return Path(place[0]).read_text().splitlines()[place[1] - 1]


def is_constant(branch: Region, place: Place) -> bool:
    """Such as the 0 of `do ... while (0)`."""
    return branch[0] == branch[2] and line_of(place)[branch[1] - 1:branch[3] - 1] in ("0", "true")


def refusals_not_given(functions: list[dict[str, Any]]) -> list[str]:
    """A refusal is given where its name is evaluated, other than in a comparison."""
    regions: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for function in functions:
        for region in function["regions"]:
            if region[7] == CODE_REGION and region[5] == 0:
                regions[source_of(function["filenames"][0])][tuple(region[:4])] += region[4]
    given = set()
    for file, counts in regions.items():
        for number, line in enumerate(Path(file).read_text().splitlines(), 1):
            for name in re.finditer(r"(?<![=!]= )\bKB_(\w+)\b(?! [=!]=)", line):
                at = (number, name.start() + 1)
                around = [span for span in counts if span[:2] <= at < span[2:]]
                if around and counts[max(around, key=lambda span: (span[:2], -span[2], -span[3]))]:
                    given.add(name[1])
    names = re.findall(r"X\(\d+, (\w+),", Path("include/keelboot/status.h").read_text())
    return [name for name in names if name not in given | GIVEN_BY_PORTS]


def main() -> int:
    functions = json.load(sys.stdin)["data"][0]["functions"]
    total: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    with open(sys.argv[1], "w") as missed:
        for (place, outcome), count in sorted(branch_counts(functions).items()):
            for folder in (place[0][0].split("/")[1], "all"):
                total[folder] += 1
                taken[folder] += count > 0
            if not count:
                print("{}:{}:{}:".format(*place[0]), f"never {outcome}:", line_of(place[0]).strip(),
                      file=missed)

    print("| Folder | Branches | Taken | Share |\n|---|--:|--:|--:|")
    for folder in sorted(total, key=lambda name: (name == "all", name)):
        print(f"| {folder} | {total[folder]:,} | {taken[folder]:,} "
              f"| {100 * taken[folder] / total[folder]:.1f}% |")
    problems = [f"No test reaches KB_{name}" for name in refusals_not_given(functions)]
    if 100 * taken["all"] < LEAST_PERCENT * total["all"]:
        problems.append(f"The coverage is below {LEAST_PERCENT}%; see {sys.argv[1]}")
    print("\n".join(problems) or "Every refusal is given")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
