"""What the code does not show, and a person has stated: the rows of facts.tsv."""
from pathlib import Path
from typing import Iterable, Optional

from suite.figures import read_table
from suite.system import Failure

from .program import Instruction

COLUMNS = ("file", "function", "fact", "value", "reason")
KINDS = ("frame", "calls", "once", "starts", "worker", "catches", "leaves")
OWN = Path(__file__).with_name("facts.tsv")


class Facts:
    def __init__(self, tables: Iterable[Path]) -> None:
        self.rows: dict[str, list[dict[str, str]]] = {kind: [] for kind in KINDS}
        for table in tables:
            for row in read_table(table, COLUMNS):
                if row["fact"] not in KINDS:
                    raise Failure(f"{table}: \"{row['fact']}\" is none of {', '.join(KINDS)}")
                if row["fact"] == "frame" and not row["value"].isdecimal():
                    raise Failure(f"{table}: the frame of {row['function']} needs a value in bytes")
                self.rows[row["fact"]].append(row)

    def value(self, kind: str, place: Instruction) -> Optional[str]:
        """Of the fact of this kind about the function that holds the instruction."""
        return next((row["value"] for row in self.rows[kind]
                     if row["function"] in ("*", place.symbol.split(".")[0])
                     and f"/{place.file}".endswith(f"/{row['file']}")), None)

    def hold(self, kind: str, place: Instruction) -> bool:
        return self.value(kind, place) is not None
