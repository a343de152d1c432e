"""Figures by row, and the tab-separated files that hold them."""
import csv
from pathlib import Path
from typing import Iterable, Sequence

from .system import CORES, Failure, write_if_changed

Row = tuple[str, str]  # name and core
Figures = dict[str, int]
Results = dict[Row, Figures]

MAIN = ("cycles", "flash", "stack")
VARIANTS = ("small", "compact", "fast", "prepared")
HASHED, HASHED_SHORT = 65536, 1024  # bytes behind a hash's `cycles` and `short_cycles`


def read_table(path: Path, columns: Sequence[str] = ()) -> list[dict[str, str]]:
    """The lines of a file that has at least these columns. Lines that start with # are notes."""
    try:
        lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    except (OSError, UnicodeError) as error:
        raise Failure(f"{path}: cannot be read as a table: {error}") from error
    reader = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    for column in columns:
        if column not in (reader.fieldnames or ()):
            raise Failure(f"{path}: there is no column `{column}`; give a file that has the "
                          f"columns {', '.join(columns)}")
    return list(reader)


def write_table(path: Path, lines: Iterable[Sequence[object]]) -> None:
    write_if_changed(path, "".join("\t".join(map(str, line)) + "\n" for line in lines))


def number(path: Path, line: dict[str, str], column: str) -> int:
    if not line[column].isdecimal():
        raise Failure(f"{path}: {line['name']} on {line['core']}: `{column}` is "
                      f"\"{line[column]}\"; it must be a whole number")
    return int(line[column])


def in_order(rows: Iterable[Row]) -> list[Row]:
    """By name, with payload sizes as numbers, then by core."""
    return sorted(rows, key=lambda row: (
        [word.zfill(12) if word.isdecimal() else word for word in row[0].split("-")],
        CORES.index(row[1]) if row[1] in CORES else len(CORES)))


def read_results(path: Path) -> Results:
    return {(line["name"], line["core"]): {column: number(path, line, column) for column in MAIN}
            for line in read_table(path, ("name", "core", *MAIN))}


def read_folder(folder: Path) -> Results:
    results = read_results(folder / "results.tsv")
    details = folder / "details.tsv"
    for line in read_table(details, ("name", "core", "figure", "value")):
        figures = results.get((line["name"], line["core"]), {})
        figures[line["figure"]] = number(details, line, "value")
    return results


def write_folder(folder: Path, results: Results) -> None:
    """results.tsv has the three figures that every row has, and details.tsv all others."""
    rows = in_order(results)
    write_table(folder / "results.tsv", [
        ("name", "core", *MAIN), *((*row, *(results[row][name] for name in MAIN)) for row in rows)])
    write_table(folder / "details.tsv", [
        ("name", "core", "figure", "value"),
        *((*row, name, value) for row in rows for name, value in sorted(results[row].items())
          if name not in MAIN)])
