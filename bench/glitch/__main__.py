"""Boots linked bootloaders in an emulator with one simulated fault in each boot, and lists every
fault that runs a bad image, moves a counter or lets the image steer the core, with its source line.
docs/evidence/glitches.md has more."""
import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from typing import Iterator

from suite.system import Failure

from . import record
from .bootloader import (CORES, HAND_OVER, PLATFORMS, Bootloader, listed, make, make_tools,
                         of_line)
from .cases import Cases
from .sweep import OUTCOMES, describe, spills, sweep

EXAMPLES = """examples:
  scripts/glitch m4 ed25519-small
  scripts/glitch m4 unhardened --case altered-signature
  scripts/glitch rv32 'p256-*' --case 'forged-*' --model flip --one-in 10
  scripts/glitch --board board.ini --elf bootloader.elf --key key.pem

The exit status is 1 if there is a finding, and 2 if nothing was swept.
"""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/glitch", description=__doc__, epilog=EXAMPLES,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER",
        help=f"a platform ({', '.join(PLATFORMS)}), or a name in bench/glitch/builds.tsv, with * "
        "and ?")
    add("--case", action="append", metavar="NAME", help="only such cases; takes * and ?")
    add("--model", choices=record.MODELS, default="skip", help="the kind of fault (skip)")
    add("--samples", type=int, default=1, metavar="N",
        help="executions of each instruction in a kernel, beside the first and the last (1)")
    add("--one-in", type=int, default=1, metavar="N", help="make only this share of the faults")
    add("--outside", action="store_true", help="make no faults in the kernels")
    add("--source", metavar="PATTERN",
        help="aim only at instructions from the files that this regular expression finds")
    add("--spills", action="store_true",
        help="make no faults, and list the code that puts words of the image on the stack")
    add("--strays", action="store_true",
        help="also list each fault after which the core jumps out of the bootloader and crashes")
    add("--seed", type=int, default=1, help="of every choice (1)")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N", help="sweeps at a time")
    add("--no-shortcuts", action="store_true", help="emulate every run to its end")
    add("--record", action="store_true", help="update bench/recorded/ and the manual's tables")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--prepare", action="store_true", help="build, but do not sweep")
    add("--no-build", action="store_true", help="sweep what is in build/ as it is")
    add = parser.add_argument_group("your own bootloader").add_argument
    add("--board", type=Path, metavar="FILE", help="the board file that it was built from")
    add("--elf", type=Path, metavar="FILE", help="the bootloader, with its debug information")
    add("--key", type=Path, action="append", metavar="FILE",
        help="each private key that an image must be signed with")
    add("--retirable-key", type=Path, metavar="FILE",
        help="another private key that it trusts, and that an order can retire")
    add("--device-key", type=Path, metavar="FILE", help="the key that it decrypts updates with")
    add("--sign-option", action="append", default=[], metavar="WORD",
        help="for keelboot sign, as in --sign-option=--sha=256")
    add("--register", nargs=2, action="append", default=[], metavar=("ADDRESS", "VALUE"),
        help="what a peripheral's register reads")

    arguments = parser.parse_intermixed_args()
    own = [arguments.board, arguments.elf, arguments.key]
    if any(own) and (not all(own) or arguments.filters or arguments.record):
        parser.error("--board, --elf and --key go together, and without a filter or --record")
    for path in own[:2] + arguments.key if all(own) else []:
        if not path.is_file():
            parser.error(f"{path}: there is no such file")
    if arguments.record and arguments.source:
        parser.error("--record takes whole sweeps, so it cannot go with --source")
    if min(arguments.one_in, arguments.jobs) < 1 or min(arguments.samples, arguments.seed) < 0:
        parser.error("--one-in and --jobs start at 1, and --samples and --seed at 0")
    return arguments


def bootloaders(arguments: argparse.Namespace, scratch: Path) -> Iterator[Bootloader]:
    if arguments.elf:
        yield Bootloader(arguments.elf.name, arguments.board.resolve(), arguments.elf.resolve(),
                         [key.resolve() for key in arguments.key], scratch, arguments.sign_option,
                         arguments.retirable_key and arguments.retirable_key.resolve(),
                         arguments.device_key and arguments.device_key.resolve())
        return
    patterns = [word for word in arguments.filters if word not in PLATFORMS]
    for pattern in patterns:
        if not any(fnmatch(line["name"], pattern) for line in listed()):
            raise Failure(f"{pattern}: no platform or build has this name; the builds are "
                          + ", ".join(line["name"] for line in listed()))
    lines = [line for line in listed() if any(fnmatch(line["name"], each) for each in patterns)
             or not patterns and not line["name"].startswith(record.UNHARDENED)]
    for platform in [each for each in PLATFORMS if each in arguments.filters] or CORES:
        if not arguments.no_build:
            make(lines, platform, scratch)
        yield from (of_line(line, platform, scratch) for line in lines)


def sweep_all(bootloader: Bootloader, arguments: argparse.Namespace) -> list[record.Row]:
    if not bootloader.elf.exists():
        raise Failure(f"{bootloader.elf} has not been built; leave out --no-build")
    cases = [case for case in Cases(bootloader)
             if any(fnmatch(case.name, pattern) for pattern in arguments.case or "*")]
    options: list[object] = [
        f"--model={arguments.model}", f"--samples={arguments.samples}",
        f"--one-in={arguments.one_in}", f"--seed={arguments.seed}",
        *["--no-shortcuts"] * arguments.no_shortcuts, *["--depth=1"] * arguments.outside,
        *["--strays"] * arguments.strays,
        *(word for pair in arguments.register for word in ("--register", *pair))]
    aim = arguments.source or (HAND_OVER if arguments.model == "jump" else "")
    options += [bootloader.board, bootloader.elf, bootloader.layers(aim)]
    if arguments.spills:
        for case in cases:
            print(f"{bootloader.name} on {bootloader.platform}, {case.name}",
                  *describe(bootloader, spills(bootloader, case, options)), sep="\n")
        return []
    rows = []

    print(f"{bootloader.name + ' on ' + bootloader.platform:34}",
          *(f"{word:>7}" for word in ("faults", *OUTCOMES)), flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for case, result in zip(cases, pool.map(lambda c: sweep(bootloader, c, options), cases)):
            print(f"  {case.name:32}", f"{result.faults:7}",
                  *(f"{result.counts[outcome]:7}" for outcome in OUTCOMES))
            for line in describe(bootloader, result.findings):
                print(line)
            sys.stdout.flush()
            rows.append(record.row(bootloader, case, arguments, result))
            if arguments.record:
                record.store(rows[-1])
    return rows


def main(arguments: argparse.Namespace) -> int:
    if not arguments.no_build:
        make_tools()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row for bootloader in bootloaders(arguments, Path(scratch))
                if not arguments.prepare for row in sweep_all(bootloader, arguments)]
    if arguments.prepare or arguments.spills:
        return 0
    if not rows:
        raise Failure("no case has such a name; docs/evidence/glitches.md lists them")
    faults, steered, moved, ran = (sum(int(row[column]) for row in rows)
                                   for column in ("faults", "steered", "moved", "ran"))
    print(f"Of {faults:,} simulated faults, {ran:,} ran a bad image and {moved:,} moved a counter; "
          f"{steered:,} let the image steer the core.")
    return 1 if steered or moved or ran else 0


try:
    sys.exit(main(parse()))
except Failure as failure:
    print(failure, file=sys.stderr)
    sys.exit(2)
except KeyboardInterrupt:
    sys.exit(130)
