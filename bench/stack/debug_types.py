"""From DWARF: the type of each function, and the types of the pointers that bear each name."""
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Optional

from .program import Program

RECORD = re.compile(r"(?m)^ <(\d+)><(\w+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)"
                    r"|^ +<\w+> +DW_AT_(name|type|abstract_origin|low_pc|prototyped) *: (.*)")
HOLDERS = ("member", "variable", "formal_parameter")
QUALIFIERS = ("typedef", "const_type", "volatile_type", "restrict_type")

Signature = tuple[str, ...]  # the result, then the parameters


@dataclass
class Entry:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    parameters: list["Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return re.sub(r"^(\(.*?\):? )*", "", self.attributes.get("name", ""))


class DebugTypes:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.entries: dict[int, Entry] = {}
        self.read(program.binutil("readelf", "--debug-dump=info"))

        self.pointers: dict[str, set[Signature]] = defaultdict(set)
        self.by_name: dict[str, set[Signature]] = defaultdict(set)
        self.by_address: dict[tuple[int, str], Signature] = {}
        for entry in self.entries.values():
            if entry.tag == "subprogram":
                self.add_function(entry)
            elif entry.tag in HOLDERS and "name" in entry.attributes:
                pointee = self.follow(entry, "type")
                while pointee and pointee.tag in (*QUALIFIERS, "pointer_type", "array_type"):
                    pointee = self.follow(pointee, "type")
                if pointee and pointee.tag == "subroutine_type":
                    name = "." * (entry.tag == "member") + entry.name
                    self.pointers[name].add(self.signature(pointee))

    def read(self, dump: str) -> None:
        parents: list[Entry] = []
        for depth, offset, tag, attribute, value in RECORD.findall(dump):
            if attribute:
                parents[-1].attributes[attribute] = value
                continue
            entry = self.entries[int(offset, 16)] = Entry(tag)
            del parents[int(depth):]
            if tag == "formal_parameter":
                parents[-1].parameters.append(entry)
            parents.append(entry)

    def add_function(self, entry: Entry) -> None:
        declared = entry
        while origin := self.follow(declared, "abstract_origin"):
            declared = origin
        if "prototyped" not in declared.attributes:
            return
        self.by_name[declared.name].add(self.signature(declared))
        if "low_pc" in entry.attributes:
            address = int(entry.attributes["low_pc"].split()[-1], 16) & ~self.program.thumb_bit
            self.by_address[address, declared.name] = self.signature(declared)

    def follow(self, entry: Entry, attribute: str) -> Optional[Entry]:
        value = entry.attributes.get(attribute)
        return self.entries[int(value.partition("<")[2].partition(">")[0], 16)] if value else None

    def signature(self, function: Entry) -> Signature:
        return tuple(self.spelling(self.follow(each, "type"))
                     for each in (function, *function.parameters))

    def spelling(self, entry: Optional[Entry]) -> str:
        """Equal for compatible types, and for those that differ only in a qualifier."""
        if not entry:
            return "void"
        if entry.tag == "subroutine_type":
            return str(self.signature(entry))
        inner = self.follow(entry, "type")
        if entry.tag in QUALIFIERS or entry.tag == "enumeration_type" and inner:
            return self.spelling(inner)
        if entry.tag in ("pointer_type", "array_type"):
            return self.spelling(inner) + "*"
        return entry.name

    def of_function(self, address: int) -> set[Signature]:
        """Empty for a function of unknown type."""
        signatures: set[Signature] = set()
        for symbol in self.program.functions[address]:
            name = symbol.split(".")[0]
            own = self.by_address.get((address, name))
            alone = len(self.program.functions[address]) == 1
            signatures |= {own} if own and alone else self.by_name[name]
        return signatures
