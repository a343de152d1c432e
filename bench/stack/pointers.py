"""Which functions a call through a pointer can reach: those of its type whose address is taken."""
import re
from typing import Iterable, Iterator

from suite.system import Failure

from .debug_types import DebugTypes, Signature
from .facts import Facts
from .program import ARM, Instruction, Program
from .sources import Sources
from .steps import NUMBER, named_address, operands


def addresses_in_data(program: Program) -> Iterator[int]:
    for section in program.sections.keys() - {".vectors"}:
        for address, value in program.words(section, program.pointer_size):
            earlier = program.code.get(address - 4)
            in_veneer = earlier and earlier.symbol.endswith("_veneer") and earlier.size == 4
            if not in_veneer and value & 1 == program.thumb_bit:
                yield value - program.thumb_bit


def addresses_in_code(program: Program, body: Iterable[Instruction]) -> set[int]:
    """An address is built from two halves. Any upper half may meet any lower one."""
    whole, upper, lower = set(), set(), {0}
    for instruction in body:
        name, text = instruction.mnemonic, operands(instruction)
        if name == "adrp":
            upper.add(named_address(instruction) or 0)
        elif name.startswith(("adr", "add", "sub")) and (address := named_address(instruction)):
            whole.add(address)
        if found := re.fullmatch(rf"\w+,(\w+,)?{NUMBER}", text):
            number = int(found[2], 0)
            if name == "lui" or name.startswith("movt"):
                upper.add(number << (16 if program.machine == ARM else 12))
            elif name == "auipc":
                whole.add(instruction.address + (number << 12) & 0xffffffff)
            elif found[1] == "pc,":
                whole.add((instruction.address + 4 & ~3) + (-number if name[0] == "s" else number))
            elif name.startswith(("add", "movw")) and found[1] != "sp,":
                lower.add(number)
    whole |= {high + low for high in upper for low in lower}
    return {address & ~program.thumb_bit for address in whole}


class Pointers:
    def __init__(self, program: Program, sources: Sources, facts: Facts) -> None:
        self.program, self.sources, self.facts = program, sources, facts
        self.types = DebugTypes(program)
        taken = set(addresses_in_data(program))
        for function in program.functions:
            taken |= addresses_in_code(program, program.body(function))
        self.taken = {address: self.types.of_function(address)
                      for address in sorted(taken & program.functions.keys() & program.code.keys())
                      if not facts.hold("worker", program.code[address])}

    def called_at(self, file: str, line: int) -> set[Signature]:
        """The types of the pointers that the line's statements call."""
        return {signature for call in self.sources.calls(file, line)
                for signature in self.types.pointers[call.name]
                if len(signature) == 1 + call.arguments}

    def types_called(self, site: Instruction, leading: Iterable[Instruction]) -> set[Signature]:
        """The compiler may merge two calls into one, so the lines that lead to it count too."""
        if stated := self.facts.value("calls", site):
            return self.types.pointers[stated]
        if site.in_assembly or not self.called_at(site.file, site.line):
            return set()
        lines = {(each.file, each.line) for each in leading if each.file}
        return {signature for place in lines for signature in self.called_at(*place)}

    def candidates(self, site: Instruction, leading: Iterable[Instruction]) -> list[int]:
        signatures = self.types_called(site, leading)
        if not signatures:
            raise Failure(f"{site}: the pointer that it calls has no known type; "
                          "call it by its name, or state the fact `calls`")
        return [address for address, types in self.taken.items() if not types or types & signatures]
