"""The calls that a line of C makes, by name and number of arguments."""
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Iterator, Sequence

from suite.system import Failure

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
CALLED = re.compile(r"(->|\.)?\s*\b([A-Za-z_]\w*)\s*(?:\[[^]]*\]\s*)*(?:\)\s*)?\(")  # or (*f)(


@dataclass(frozen=True)
class Call:
    name: str  # with a dot before that of a member
    arguments: int


def count_arguments(text: str, start: int) -> int:
    depth, commas = 0, 0
    for at in range(start, len(text)):
        depth += (text[at] in "([{") - (text[at] in ")]}")
        if depth < 0:
            return commas + bool(text[start:at].strip())
        commas += text[at] == "," and depth == 0
    return 0


class Sources:
    def __init__(self, folders: Sequence[Path], program: Path) -> None:
        self.folders, self.program = folders, program
        self.texts: dict[str, tuple[str, list[int]]] = {}

    def find(self, recorded: str) -> Path:
        """The build records no real folders, so the longest end of the path that exists counts."""
        parts = PurePosixPath(recorded).parts
        for path in (folder.joinpath(*parts[skip:]) for skip in range(len(parts))
                     for folder in self.folders if ".." not in parts[skip:]):
            if path.is_file() and path.stat().st_mtime > self.program.stat().st_mtime:
                raise Failure(f"{path} has changed since it was linked; build it again")
            if path.is_file():
                return path
        raise Failure(f"its source {recorded} is not found; name the folder with --sources")

    def statement(self, file: str, line: int) -> tuple[str, int, int]:
        """The file without comments and strings, and where the line's statements start and end."""
        if file not in self.texts:
            text = NOT_CODE.sub(lambda found: re.sub(r".", "0", found[0]) if found[0][0] != "/"
                                else re.sub(r".", " ", found[0]),
                                self.find(file).read_text(errors="replace")) + "\n;"
            self.texts[file] = text, [0, *(found.end() for found in re.finditer("\n", text))]
        text, lines = self.texts[file]
        if line >= len(lines):
            raise Failure(f"{self.find(file)} has no line {line}; build it again")
        start = max(text.rfind(mark, 0, lines[line - 1]) for mark in ";{}") + 1
        end = lines[line - 1] + len(text[lines[line - 1]:lines[line]].rstrip())
        while end < len(text) and text[end - 1] not in ";{}":
            end += 1
        return text, start, end

    def calls(self, file: str, line: int) -> Iterator[Call]:
        text, start, end = self.statement(file, line)
        for found in CALLED.finditer(text, start, end):
            yield Call("." * bool(found[1]) + found[2], count_arguments(text, found.end()))
