"""From DWARF: the source line of each address.

addr2line will not do. The linker moves the lines of discarded functions to address 0, where they
hide those of a bootloader that lies there."""
import re
from posixpath import normpath
from typing import Iterator

Row = tuple[int, str, int]  # address, file and line; no file at the end of a sequence

ENTRY = re.compile(r"(?m)^  (\d+)\t(?:(?:\(\w+\)\t)?(\d+)\t)?(?:.*(?:\): |\t))?(.*)$")
OPCODE = re.compile(r"(?m)\]  (?:Special .*? to (\w+) and Line by \S+ to (\d+)|(Copy)"
                    r"|(?:Advance PC .* to|.* set Address to) (\w+)|Advance Line .* to (\d+)"
                    r"|Set File Name to entry (\d+)|.* (End) of Sequence)")


def sequences(dump: str) -> Iterator[list[Row]]:
    """Of the output of `readelf --debug-dump=rawline`."""
    for unit in dump.split("The Directory Table")[1:]:
        tables, _, opcodes = unit.partition("Line Number Statements")
        folder_table, _, file_table = tables.partition("The File Name Table")
        folders = {number: name for number, _, name in ENTRY.findall(folder_table)}
        files = {number: normpath(f"{folders.get(folder, '.')}/{name}")
                 for number, folder, name in ENTRY.findall(file_table)}

        rows: list[Row] = []
        address, file, line = "0", "1", "1"
        for step_to, step_line, copy, move_to, move_line, name, end in OPCODE.findall(opcodes):
            address, line = step_to or move_to or address, step_line or move_line or line
            file = name or file
            if step_to or copy:
                rows.append((int(address, 16), files[file], int(line)))
            elif end:
                yield [*rows, (int(address, 16), "", 0)]
                rows, address, file, line = [], "0", "1", "1"


def line_table(dump: str, vectors_end: int) -> dict[int, tuple[str, int]]:
    """The file and line at each address where they change."""
    table: dict[int, tuple[str, int]] = {}
    for rows in sequences(dump):
        end = rows[-1][0]
        if rows[0][0] or end == vectors_end and rows[0][1].endswith(".S"):
            table.setdefault(end, ("", 0))
            table.update((address, (file, line)) for address, file, line in rows if address < end)
    return table
