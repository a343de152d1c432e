"""scripts/growth: runs each case on a tiny input, a usual one and one ten times as large."""
import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from suite.system import Failure, build, configure

from .cases import CASES, Case
from .running import execute

# What the large input adds to the tiny one may be this much more than in proportion. Sorting is
# within it, and a square is ten times over. Memory comes in pages and in buffers that grow by half.
TIME_MARGIN, MEMORY_MARGIN, MEMORY_NOISE_KIB = 1.3, 1.5, 256

# What it adds in memory may be this many times what it adds to the files that are read and written.
FILES_MARGIN = 4


def measure(case: Case, size: int) -> tuple[int, int, int]:
    """Instructions, the peak of resident memory in KiB, and the files that it names in KiB."""
    figures = []
    for pattern, *wrapper in ((r"I +refs: +([\d,]+)", "valgrind", "--tool=cachegrind",
                               "--cache-sim=no", "--cachegrind-out-file=counts"),
                              (r"peak (\d+)", "/usr/bin/time", "--format=peak %M")):
        Path("new").unlink(missing_ok=True)
        Path("in").write_bytes(case.make(size))
        report = execute(case.command, *wrapper)
        figures.append(int(re.findall(pattern, report)[-1].replace(",", "")))
    files = {Path(word) for word in case.command.split()}
    total = sum(file.stat().st_size for file in files if file.is_file())
    return figures[0], figures[1], total >> 10


def report(case: Case) -> bool:
    sizes = case.usual // 64, case.usual, 10 * case.usual
    tiny, usual, large = (measure(case, size) for size in sizes)
    proportion = (sizes[2] - sizes[0]) / (sizes[1] - sizes[0])
    time = (large[0] - tiny[0]) / (usual[0] - tiny[0]) / proportion
    memory, files = large[1] - tiny[1], large[2] - tiny[2]
    allowed = MEMORY_MARGIN * proportion * (max(usual[1] - tiny[1], 0) + MEMORY_NOISE_KIB)
    faults = {" NOT LINEAR": time > TIME_MARGIN or memory > allowed,
              " TOO MUCH MEMORY": not case.bounded
              and memory > FILES_MARGIN * files + MEMORY_NOISE_KIB}
    print(f"| {case.name} | {case.usual:,} {case.unit} | {usual[0] / 1e6:,.1f} | "
          f"{large[0] / 1e6:,.1f} | {time:.2f} | {usual[1] / 1024:.1f} | {large[1] / 1024:.1f} | "
          + ("|" if case.bounded else f"{memory / files:.1f} |")
          + "".join(fault for fault, found in faults.items() if found), flush=True)
    return not any(faults.values())


def main() -> int:
    names = [case.name for case in CASES]
    parser = argparse.ArgumentParser(
        prog="scripts/growth", epilog="The exit status is 1 if a case grows faster than its input.",
        description="Counts the tool's instructions and memory on inputs of three sizes.")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of: {', '.join(names)}")
    wanted = parser.parse_args().cases or names
    if unknown := set(wanted) - set(names):
        parser.error(f"there is no case {', '.join(sorted(unknown))}; --help lists them")

    configure("host")
    build("host", ["keelboot", "plan-fit"])
    print("| Case | Usual input | M instructions | at 10× | Growth | MiB | at 10× | Over files |\n"
          "|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        execute("keelboot keygen -t ed25519 -k key.pem")
        execute("keelboot keygen -t x25519 -k device.pem")
        execute("keelboot keygen -t mldsa65 -k mldsa.pem")
        return int(not all([report(case) for case in CASES if case.name in wanted]))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(2)
