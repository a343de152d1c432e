"""The counts that have been published: bench/recorded/glitches.tsv."""
import argparse

from suite.figures import read_table, write_table
from suite.system import BENCH

from .bootloader import OUTSIDE, Bootloader
from .cases import Case
from .sweep import OUTCOMES, Result

RECORD = BENCH / "recorded/glitches.tsv"
MODELS = ("skip", "double", "flip", "read")
UNHARDENED = "unhardened"
IDENTITY = ("build", "core", "case", "model")
COLUMNS = (*IDENTITY, "depth", "samples", "one_in", "seed", "faults", *OUTCOMES)

Row = dict[str, str]


def row(bootloader: Bootloader, case: Case, arguments: argparse.Namespace, result: Result) -> Row:
    values = (bootloader.name, bootloader.core, case.name, arguments.model,
              OUTSIDE if arguments.outside else case.depth, arguments.samples, arguments.one_in,
              arguments.seed, result.faults, *(result.counts[outcome] for outcome in OUTCOMES))
    return dict(zip(COLUMNS, map(str, values)))


def store(rows: list[Row]) -> None:
    """A row takes the place of an earlier one for the same sweep."""
    earlier = read_table(RECORD, COLUMNS) if RECORD.exists() else []
    merged = {tuple(row[column] for column in IDENTITY): row for row in earlier + rows}
    write_table(RECORD, [COLUMNS, *([row[column] for column in COLUMNS]
                                    for _, row in sorted(merged.items()))])
