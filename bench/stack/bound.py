"""The deepest chain of calls on each of a program's stacks, and the room that it has."""
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from suite.system import ROOT, Failure

from .facts import OWN, Facts
from .frames import Frames, recursion
from .pointers import Pointers
from .program import ARM, Program
from .sources import Sources

Chain = list[tuple[str, int]]  # each function, and the bytes that it adds

# Eight registers and a word of alignment; with floating point, 18 words more.
EXCEPTION_FRAME, FLOATING_POINT_FRAME = 36, 108
# Exceptions of one priority do not nest, and a reset gives all but these two the same.
NMI, HARD_FAULT = 2, 3


def size_of(chain: Chain) -> int:
    return sum(size for _, size in chain)


@dataclass
class Stack:
    name: str
    chain: Chain
    room: int

    @property
    def bound(self) -> int:
        return size_of(self.chain)


class Analysis:
    def __init__(self, elf: Path, sources: Sequence[Path] = (), facts: Sequence[Path] = ()) -> None:
        self.program = Program(elf)
        self.facts = Facts([*facts, OWN])
        pointers = Pointers(self.program, Sources([*sources, ROOT], elf), self.facts)
        self.frames = Frames(self.program, pointers, self.facts)
        self.known: dict[tuple[int, frozenset[int]], Chain] = {}
        self.open: list[tuple[int, frozenset[int]]] = []

    def deepest(self, entry: int, running: frozenset[int] = frozenset()) -> Chain:
        """`running` holds those of the callers that no pointer can lead to again."""
        frame = self.frames.of(entry)
        if self.facts.hold("once", self.program.code[entry]):
            running |= {entry}
        if (entry, running) in self.known:
            return self.known[entry, running]
        if (entry, running) in self.open:
            cycle = self.open[self.open.index((entry, running)):]
            raise recursion(self.program, [each for each, _ in cycle], entry)

        self.open.append((entry, running))
        name = self.program.name(entry)
        calls = frame.calls | {call for call in frame.pointed_at if call[1] not in running}
        chains = [[(name, depth), *self.deepest(callee, running)]
                  for depth, callee in sorted(calls)]
        self.known[entry, running] = max([[(name, frame.deepest)], *chains], key=size_of)
        self.open.pop()
        return self.known[entry, running]

    def symbol(self, name: str) -> int:
        if name not in self.program.symbols:
            raise Failure(f"it has no symbol {name}; link it with the script that `keelboot "
                          "configure` writes, or name one of its functions with --function")
        return self.program.symbols[name]

    def exceptions(self, table: Sequence[int]) -> Chain:
        """A Cortex-M core can be in a handler, in HardFault and in NMI at once."""
        floating = any(each.mnemonic[0] == "v" for each in self.program.code.values())
        chain: Chain = []
        for level in table[HARD_FAULT + 1:], [table[HARD_FAULT]], [table[NMI]]:
            chain.append(("(exception)", FLOATING_POINT_FRAME if floating else EXCEPTION_FRAME))
            handlers = [self.deepest(handler & ~1) for handler in level if handler]
            chain.extend(sorted(handlers, key=size_of)[-1] if handlers else [])
        return chain

    def stacks(self) -> Iterator[Stack]:
        room = self.symbol("kb_stack_top") - self.symbol("kb_bss_end")
        entry, on_top = self.program.entry, []
        if self.program.machine == ARM:
            if len(self.program.sections.get(".vectors", (0, b""))[1]) <= 4 * HARD_FAULT:
                raise Failure("it has no vector table in a section .vectors; use --function")
            table = [word for _, word in self.program.words(".vectors", 4)]
            entry, on_top = table[1] & ~1, self.exceptions(table)
        yield Stack("main", self.deepest(entry) + on_top, room)

        for function in sorted(self.program.functions.keys() & self.program.code.keys()):
            if size := self.facts.value("worker", self.program.code[function]):
                yield Stack("worker", self.deepest(function) + on_top, self.symbol(size))
