"""Measures every scheme, hash and whole boot on every modelled core."""
import argparse
import sys

from . import measure
from .figures import MAIN, in_order, read_results, write_folder
from .system import BENCH, CORES, OUTPUT, Failure


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER",
                        help="a core, or a row's name or first words; may hold * and ?")
    parser.add_argument("--profile", action="store_true", help="print the cycles by function")
    parser.add_argument("--prepare", action="store_true", help="build, but do not measure")
    arguments = parser.parse_intermixed_args()
    subjects = measure.find([core for core in CORES if core in arguments.filters] or CORES,
                            [word for word in arguments.filters if word not in CORES])
    measure.prepare(subjects)
    if arguments.prepare:
        return
    results = measure.measure(subjects, arguments.profile)
    write_folder(OUTPUT, results)
    goals = read_results(BENCH / "goals.tsv")
    for row in in_order(results):
        figures, goal = results[row], goals.get(row, {})
        print(f"{row[0]:30} {row[1]:7}", *(f"{figures[name]:12,}" for name in MAIN),
              *(f" {name} over {goal[name]:,}" for name in goal if figures[name] > goal[name]))


try:
    main()
except Failure as failure:
    sys.exit(str(failure))
