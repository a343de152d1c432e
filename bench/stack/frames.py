"""Follows every path through a routine, to learn how deep the stack is at each instruction."""
from dataclasses import dataclass, field
from typing import Optional

from suite.system import Failure

from .facts import Facts
from .pointers import Pointers
from .program import Instruction, Program
from .steps import Decoder, Flow, Step


@dataclass
class Frame:
    """Depths count from the stack pointer at the routine's entry."""
    deepest: int = 0
    calls: set[tuple[int, int]] = field(default_factory=set)  # depth and callee
    pointed_at: set[tuple[int, int]] = field(default_factory=set)  # the same, through a pointer
    at_return: Optional[int] = None  # None if it never returns; a kernel's helper may not leave 0


class Frames:
    def __init__(self, program: Program, pointers: Pointers, facts: Facts) -> None:
        self.program, self.pointers, self.facts = program, pointers, facts
        self.decoder = Decoder(program)
        self.known: dict[int, Frame] = {}
        self.open: list[int] = []

    def of(self, entry: int) -> Frame:
        if entry not in self.program.code:
            raise Failure(f"{entry:#x} is called, and the file has no code there")
        if entry in self.open:
            raise recursion(self.program, self.open, entry)
        if entry not in self.known:
            stated = self.facts.value("frame", self.program.code[entry])
            self.open.append(entry)
            self.known[entry] = (Frame(int(stated), at_return=0) if stated
                                 else Walk(self, entry).run())
            self.open.pop()
        return self.known[entry]


def recursion(program: Program, chain: list[int], again: int) -> Failure:
    names = " > ".join(program.name(each) for each in (*chain[chain.index(again):], again))
    return Failure(f"these calls can go round for ever: {names}; remove the recursion, or if a "
                   "pointer cannot lead there twice, state the fact `once`")


class Walk:
    def __init__(self, frames: Frames, entry: int) -> None:
        self.frames, self.program, self.facts = frames, frames.program, frames.facts
        self.entry = entry
        self.frame = Frame()
        self.depths: dict[int, int] = {}
        self.pending = [(entry, 0)]
        self.switches: set[int] = set()  # their depths

    def run(self) -> Frame:
        self.drain()
        # What no branch reaches is a case of a switch, or padding.
        for instruction in self.program.body(self.entry) if self.switches else ():
            if instruction.address not in self.depths and instruction.mnemonic[:3] != "nop":
                self.pending = [(instruction.address, depth) for depth in self.switches]
                self.drain()
        return self.frame

    def drain(self) -> None:
        while self.pending:
            address, depth = self.pending.pop()
            instruction = self.program.code.get(address)
            if not instruction:
                raise Failure(f"{self.program.name(self.entry)} runs into data at {address:#x}")
            if address not in self.depths:
                self.depths[address] = depth
                self.take(instruction, depth)
            elif self.depths[address] != depth:
                raise Failure(f"{instruction}: it is reached with {self.depths[address]} and with "
                              f"{depth} bytes on the stack; state the fact `frame`")

    def take(self, instruction: Instruction, depth: int) -> None:
        step = self.frames.decoder.step(instruction)
        following = instruction.address + instruction.size
        if step.sets_handler and not self.facts.hold("catches", instruction):
            raise Failure(f"{instruction}: it sets a trap handler; if that uses no stack, state "
                          "the fact `catches`")
        if step.conditional:
            self.pending.append((following, depth))
        depth = self.after(instruction, step, depth)
        self.frame.deepest = max(self.frame.deepest, depth)

        if step.flow == Flow.NEXT:
            self.pending.append((following, depth))
        elif step.flow == Flow.RETURN:
            self.returns(instruction, depth)
        elif step.flow == Flow.SWITCH or self.is_switch(instruction, step, depth):
            self.switches.add(depth)
            if step.target is not None:  # the compiler's helper, which reads the table
                self.frame.calls.add((depth, step.target))
        elif step.target is not None and self.stays_inside(instruction, step.flow, step.target):
            self.pending.append((step.target, depth))
        elif step.flow != Flow.TRAP and (left := self.call(instruction, step, depth)) is not None:
            if step.flow == Flow.JUMP:
                self.returns(instruction, depth + left)
            elif instruction.in_assembly or following < self.program.ends.get(self.entry, 0):
                self.pending.append((following, depth + left))

    def after(self, instruction: Instruction, step: Step, depth: int) -> int:
        if depth == 0 and (step.growth is None or instruction.text.startswith("sp")):
            if any(self.facts.hold(kind, instruction) for kind in ("starts", "worker")):
                return 0
        if step.growth is not None:
            return depth + step.growth
        if self.facts.hold("leaves", instruction):
            return depth
        raise Failure(f"{instruction}: it changes sp by an unknown amount; use no alloca(), "
                      "variable-length array or frame pointer, or state the fact `frame`")

    def is_switch(self, instruction: Instruction, step: Step, depth: int) -> bool:
        """A compiler's jump through a register is a tail call only once the frame is gone."""
        if step.flow != Flow.JUMP or step.target is not None or instruction.in_assembly:
            return False
        sources = self.frames.pointers.sources
        text, start, end = sources.statement(instruction.file, instruction.line)
        return depth > 0 or text[start:end].split()[:1] == ["switch"]

    def stays_inside(self, instruction: Instruction, flow: Flow, target: int) -> bool:
        if flow == Flow.JUMP:
            return target == self.entry or target not in self.program.functions
        # On Armv6-M, the far parts of a function are reached with a call.
        if instruction.in_assembly:
            return target != self.entry and target in self.depths
        return self.entry < target < self.program.ends.get(self.entry, 0)

    def call(self, instruction: Instruction, step: Step, depth: int) -> Optional[int]:
        """What the callee leaves on the stack, or None if it does not come back."""
        if step.target is not None:
            self.frame.calls.add((depth, step.target))
            return self.frames.of(step.target).at_return
        if self.facts.hold("leaves", instruction):
            return None
        leading = self.frames.decoder.leading_to(instruction)
        self.frame.pointed_at |= {(depth, callee) for callee
                                  in self.frames.pointers.candidates(instruction, leading)}
        return 0

    def returns(self, instruction: Instruction, depth: int) -> None:
        expected = self.frame.at_return if instruction.in_assembly else 0
        if expected not in (None, depth):
            raise Failure(f"{instruction}: it returns with {depth} bytes on the stack, and "
                          f"{expected} were expected; state the fact `frame`")
        self.frame.at_return = depth
