"""scripts/stack: prints each stack's bound, and fails if one has less room."""
import argparse
import sys
from pathlib import Path

from suite.system import ROOT, Failure

from .bound import Analysis, Chain, size_of
from .cross_check import cross_check


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/stack", description="Computes the worst-case stack of linked bootloaders.",
        epilog="The exit status is 1 if a stack can overflow, and 2 if one cannot be bounded.")
    parser.add_argument("elf", nargs="*", type=Path, metavar="ELF",
                        help="the bootloaders; else those that scripts/build has made")
    parser.add_argument("--chain", action="store_true", help="print the deepest chain of calls")
    parser.add_argument("--function", metavar="NAME", help="bound this function alone")
    parser.add_argument("--sources", type=Path, action="append", default=[], metavar="FOLDER",
                        help="where your own sources are, if not in the current folder")
    parser.add_argument("--facts", type=Path, action="append", default=[], metavar="FILE",
                        help="facts about your own code, in the form of bench/stack/facts.tsv")
    parser.add_argument("--cross-check", nargs="+", metavar=("CORE", "ROW"),
                        help="compare bounds with what the meter measures, for the benchmark's "
                             "rows; the status is 1 if a bound is lower")
    return parser.parse_args()


def print_chain(chain: Chain) -> None:
    for name, size in chain:
        print(f"{size:10,}  {name}")


def report(elf: Path, arguments: argparse.Namespace) -> int:
    analysis = Analysis(elf, [*arguments.sources, Path.cwd()], arguments.facts)
    if arguments.function:
        chain = analysis.deepest(analysis.symbol(arguments.function))
        print(f"{elf}: {arguments.function} needs at most {size_of(chain):,} bytes")
        print_chain(chain if arguments.chain else [])
        return 0
    status = 0
    for stack in analysis.stacks():
        fits = stack.bound <= stack.room
        advice = "enlarge `ram` in the board file" if stack.name == "main" else "enlarge it"
        print(f"{elf}: the {stack.name} stack needs at most {stack.bound:,} bytes, and has "
              f"{stack.room:,}" + ("" if fits else f"; it can overflow, so {advice}"))
        print_chain(stack.chain if arguments.chain or not fits else [])
        status |= not fits
    return status


def main() -> int:
    arguments = parse_arguments()
    if arguments.cross_check:
        return cross_check(arguments.cross_check[0], arguments.cross_check[1:])
    built = [path for kind in ("boards", "examples")
             for path in sorted(ROOT.glob(f"build/{kind}/*/bootloader.elf"))]
    if not arguments.elf and not built:
        print("no bootloader has been built; run scripts/build, or name one", file=sys.stderr)
        return 2
    status = 0
    for elf in arguments.elf or built:
        try:
            status = max(status, report(elf, arguments))
        except (Failure, OSError) as error:
            print(f"{elf}: no bound: {error}", file=sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(2)
