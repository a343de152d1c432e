"""Prints one total for JUnit reports, counting each case inside a cmocka program."""
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

CMOCKA_CASE = re.compile(r"^\[ RUN +\] (\S+)$.*?^\[ +(OK|SKIPPED|FAILED) +\] \1$", re.M | re.S)
OUTCOMES = {"OK": "passed", "SKIPPED": "skipped", "FAILED": "failed"}


def count(test: ElementTree.Element) -> Counter[str]:
    cases = CMOCKA_CASE.findall(test.findtext("system-out", ""))
    counts = Counter(OUTCOMES[outcome] for _, outcome in cases)
    for name, outcome in cases:
        if outcome == "SKIPPED":
            print(f"skipped: {test.get('name')}: {name}")

    if test.find("failure") is not None or test.find("error") is not None:
        counts["failed"] = max(counts["failed"], 1)  # a crash names no case
    elif not cases:
        counts["passed" if test.find("skipped") is None else "skipped"] = 1
    return counts


def main() -> int:
    total: Counter[str] = Counter()
    for report in map(Path, sys.argv[1:]):
        if not report.exists():
            print(f"{report}: missing, so its tests did not run")
            total["failed"] += 1
            continue
        for test in ElementTree.parse(report).iter("testcase"):
            total += count(test)
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
