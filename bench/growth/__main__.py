"""scripts/growth: runs each case on a tiny input, a usual one and one ten times as large."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Callable

from suite.system import OUTPUT, ROOT, Failure, build, configure

from . import inputs

# What the large input adds to the tiny one may be this much more than in proportion. Sorting is
# within it, and a square is ten times over. Memory comes in pages and in buffers that grow by half.
TIME_MARGIN, MEMORY_MARGIN, MEMORY_NOISE_KIB = 1.3, 1.5, 256

PROGRAMS = {"keelboot": Path(os.environ.get("KEELBOOT", ROOT / "build/keelboot")).resolve(),
            "plan-fit": OUTPUT / "plan-fit"}
SIGN = "keelboot sign -k key.pem -v 1.0.0 -H 512 --pad-header -S 0"
FIRMWARE = 256 << 10


@dataclass
class Case:
    name: str
    usual: int
    unit: str
    make: Callable[[int], bytes]
    command: str  # reads the file `in`
    status: int = 0


def execute(command: str, *wrapper: str, status: int = 0) -> str:
    program, *words = command.split()
    result = subprocess.run([*wrapper, PROGRAMS[program], *words], stdin=subprocess.DEVNULL,
                            capture_output=True, text=True)
    if result.returncode != status:
        raise Failure(f"`{command}` ended with status {result.returncode}\n{result.stderr}")
    return result.stderr


@cache
def signed(size: int) -> bytes:
    Path("app").write_bytes(inputs.binary(size))
    execute(f"{SIGN} app signed")
    return Path("signed").read_bytes()


def with_tlvs(*kinds: int) -> Callable[[int], bytes]:
    return lambda count: inputs.with_tlvs(
        signed(1024), [(kinds[i % len(kinds)], i.to_bytes(4, "little")) for i in range(count)])


CASES = [
    Case("sign-bin", FIRMWARE, "bytes", inputs.binary, f"{SIGN} in out.bin"),
    Case("sign-to-hex", FIRMWARE, "bytes", inputs.binary, f"{SIGN} --hex-addr 0 in out.hex"),
    Case("sign-hex", FIRMWARE, "bytes", inputs.intel_hex, f"{SIGN} in out.bin"),
    Case("sign-hex-backwards", FIRMWARE, "bytes", lambda size: inputs.intel_hex(size, True),
         f"{SIGN} in out.bin"),
    Case("sign-srecord", FIRMWARE, "bytes", inputs.srecord, f"{SIGN} in out.bin"),
    Case("sign-elf", 1024, "sections", lambda count: inputs.elf(count, 256), f"{SIGN} in out.bin"),
    Case("verify", FIRMWARE, "bytes", signed, "keelboot verify -k key.pem in"),
    Case("verify-tlvs", 768, "TLVs", with_tlvs(0x01, 0x24), "keelboot verify -k key.pem in"),
    Case("info-tlvs", 768, "TLVs", with_tlvs(0x01), "keelboot info --json in"),
    Case("info-digests", 768, "TLVs", with_tlvs(0x10, 0x11, 0x12), "keelboot info in"),
    Case("info-signers", 768, "TLVs", with_tlvs(0x01, 0x24), "keelboot info in"),
    Case("board-file", 1024, "lines", inputs.board,
         "keelboot sim -b in -k key.pem --flash new boot", 1),
    Case("pem", 64, "certificates",
         lambda count: Path("key.pem").read_bytes() + inputs.certificates(count),
         "keelboot getpub -k in"),
    Case("audit-log", 256, "entries", inputs.audit_log, "keelboot audit --csv csv --json json in"),
    Case("fit", 1024, "nodes", inputs.fit, "plan-fit in"),
]


def measure(case: Case, size: int) -> tuple[int, int]:
    """Instructions, and the peak of resident memory in KiB."""
    Path("in").write_bytes(case.make(size))
    figures = []
    for pattern, *wrapper in ((r"I +refs: +([\d,]+)", "valgrind", "--tool=cachegrind",
                               "--cache-sim=no", "--cachegrind-out-file=counts"),
                              (r"peak (\d+)", "/usr/bin/time", "--format=peak %M")):
        Path("new").unlink(missing_ok=True)
        report = execute(case.command, *wrapper, status=case.status)
        figures.append(int(re.findall(pattern, report)[-1].replace(",", "")))
    return figures[0], figures[1]


def report(case: Case) -> bool:
    sizes = case.usual // 64, case.usual, 10 * case.usual
    tiny, usual, large = (measure(case, size) for size in sizes)
    proportion = (sizes[2] - sizes[0]) / (sizes[1] - sizes[0])
    time = (large[0] - tiny[0]) / (usual[0] - tiny[0]) / proportion
    allowed = MEMORY_MARGIN * proportion * (max(usual[1] - tiny[1], 0) + MEMORY_NOISE_KIB)
    linear = time <= TIME_MARGIN and large[1] - tiny[1] <= allowed
    print(f"| {case.name} | {case.usual:,} {case.unit} | {usual[0] / 1e6:,.1f} | "
          f"{large[0] / 1e6:,.1f} | {time:.2f} | {usual[1] / 1024:.1f} | {large[1] / 1024:.1f} |"
          + ("" if linear else " NOT LINEAR"), flush=True)
    return linear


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
    print("| Case | Usual input | M instructions | at 10× | Growth | MiB | at 10× |\n"
          "|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        execute("keelboot keygen -t ed25519 -k key.pem")
        return int(not all([report(case) for case in CASES if case.name in wanted]))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(2)
