"""What one instruction does to the stack pointer and to the flow, for each instruction set."""
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Callable, Optional

from .program import AARCH64, ARM, RISCV, Instruction, Program


class Flow(Enum):
    NEXT = auto()
    JUMP = auto()
    CALL = auto()
    RETURN = auto()
    SWITCH = auto()  # through a table, to somewhere in the same function
    TRAP = auto()


@dataclass
class Step:
    flow: Flow = Flow.NEXT
    target: Optional[int] = None  # of a jump or a call; None if a register holds it
    growth: Optional[int] = 0  # of the stack, in bytes; None if it is not known
    conditional: bool = False
    sets_handler: bool = False


CONDITION = r"(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
LOOP_BRANCHES = ("le", "wls")  # of Armv8.1-M
STORE = re.compile(r"push|stm|str|stp|s[bhwd]$")
NUMBER = r"#?(-?(?:0x[0-9a-f]+|\d+))"


def operands(instruction: Instruction) -> str:
    return re.split(r"\t| # | //", instruction.text)[0].strip().replace(", ", ",")


def named_address(instruction: Instruction) -> Optional[int]:
    """The address that the disassembler has worked out."""
    found = re.search(r"\b([0-9a-f]+) <", instruction.text)
    return int(found[1], 16) if found else None


def size_of_list(text: str) -> int:
    """Of {r4,lr} or {d8-d15}."""
    size = 0
    for item in text[text.index("{") + 1:text.index("}")].split(","):
        first, _, last = item.partition("-")
        size += (int(last[1:]) - int(first[1:]) + 1 if last else 1) * (8 if item[0] == "d" else 4)
    return size


class Decoder:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.before = {each.address + each.size: each for each in program.code.values()}
        self.labels: dict[Optional[int], list[Instruction]] = {}  # with what branches there
        for each in program.code.values():
            if each.mnemonic[0] in "bcjt" or each.mnemonic in LOOP_BRANCHES:
                self.labels.setdefault(named_address(each), []).append(each)
        sets: dict[int, Callable[[Instruction, str, str], Step]] = {
            ARM: self.thumb, RISCV: self.riscv, AARCH64: self.aarch64}
        self.decode = sets[program.machine]

    def step(self, instruction: Instruction) -> Step:
        mnemonic = re.sub(r"\.[nw]$", "", instruction.mnemonic)
        return self.decode(instruction, mnemonic, operands(instruction))

    def leading_to(self, site: Instruction) -> list[Instruction]:
        """The site, and what can run in its function between any earlier call and it."""
        found, pending = {site.address: site}, [site.address]
        while pending:
            address = pending.pop()
            earlier = [each for each in self.labels.get(address, ())
                       if self.step(each).flow == Flow.JUMP]
            if before := self.before.get(address):
                step = self.step(before)
                earlier += [before] * (step.flow == Flow.NEXT or step.conditional)
            for each in earlier:
                if each.address not in found and each.symbol == site.symbol:
                    found[each.address] = each
                    pending.append(each.address)
        return list(found.values())

    def constant(self, register: str, user: Instruction) -> Optional[int]:
        """The register's value, if the straight run of code up to `user` makes it a constant."""
        while user.address not in self.labels and user.address in self.before:
            user = self.before[user.address]
            name, text = user.mnemonic.removesuffix(".w"), operands(user)
            if re.match(r"bl|jal", name):
                return None
            mentioned = re.search(rf"\b({register}|{register.replace('x', 'w')})\b", text)
            if not mentioned or STORE.match(name) or text.startswith("sp,"):
                continue
            if name == "ldr" and text.startswith(f"{register},[pc"):
                return self.program.literal(named_address(user) or 0)
            found = re.fullmatch(rf"{register},({register},)?{NUMBER}", text)
            if not found:
                return None
            number = int(found[2], 0)
            if name in ("mov", "movs", "movw", "li"):
                return number
            if name == "lui":
                return ((number ^ 0x80000) - 0x80000) << 12
            earlier = self.constant(register, user)
            if earlier is None or name not in ("lsls", "add", "addi", "adds", "subs"):
                return None
            if name == "lsls":
                return earlier << number
            return earlier - number if name == "subs" else earlier + number
        return None

    def arithmetic(self, instruction: Instruction, name: str, text: str) -> Step:
        """For an instruction whose result goes to sp."""
        found = re.fullmatch(rf"sp,(?:sp,)?(?:{NUMBER}(,lsl #12)?|(\w+))", text)
        if not found or name not in ("add", "addi", "addw", "sub", "subw"):
            return Step(growth=None)
        amount = (self.constant(found[3], instruction) if found[3]
                  else int(found[1], 0) << (12 if found[2] else 0))
        return Step(growth=amount if amount is None or name[0] == "s" else -amount)

    @staticmethod
    def write_back(text: str) -> Optional[int]:
        """The growth from an Arm load or store that updates its base register."""
        found = re.search(rf"\[sp,{NUMBER}\]!$|\[sp\],{NUMBER}$", text)
        if found:
            return -int(found[1] or found[2], 0)
        return None if re.search(r"\[sp.*(!|\],)|sp!", text) else 0

    def thumb(self, instruction: Instruction, name: str, text: str) -> Step:
        if name in LOOP_BRANCHES:
            return Step(Flow.JUMP, named_address(instruction), conditional=True)
        if found := re.fullmatch(rf"(b|bl|bx|blx){CONDITION}?|cbn?z", name):
            target = named_address(instruction)
            if popped := re.search(r"<kb_leave_(\w+)>", instruction.text):  # a guarded return
                return Step(Flow.RETURN, growth=-4 * len(popped[1].split("_")),
                            conditional=bool(found[2]))
            flow = Flow.CALL if found[1] in ("bl", "blx") else Flow.JUMP
            if text == "lr" and found[1] == "bx":
                flow = Flow.RETURN
            elif "<__gnu_thumb1_case_" in text:
                flow = Flow.SWITCH
            return Step(flow, target, conditional=bool(found[2]) or not found[1])
        if name in ("tbb", "tbh"):
            return Step(Flow.SWITCH)
        if name in ("udf", "bkpt"):
            return Step(Flow.TRAP)
        if text.startswith("sp,") and not re.match(r"cmp|v?ldm|v?st", name):
            return self.arithmetic(instruction, name, text)
        if name == "msr" and re.match(r"[MP]SP,|CONTROL", text):
            return Step(growth=None)

        step = Step(conditional=bool(re.fullmatch(rf"\w{{3,}}{CONDITION}", name)))
        if re.match(r"v?push", name) or re.match(r"v?stmdb", name) and text.startswith("sp!"):
            step.growth = size_of_list(text)
        elif re.match(r"v?pop", name) or re.match(r"v?ldmia", name) and text.startswith("sp!"):
            step.growth = -size_of_list(text)
        else:
            step.growth = self.write_back(text)
        if text.startswith("pc,") or text.endswith("pc}"):
            from_stack = step.growth or text.startswith("pc,[sp")
            step.flow = Flow.RETURN if from_stack or text == "pc,lr" else Flow.JUMP
            if text.startswith("pc,[pc"):  # the linker's way to a distant function
                step.target = self.program.literal(named_address(instruction) or 0) & 0xfffffffe
        return step

    def prologue(self, verb: str, registers: int) -> Step:
        """Or an epilogue, of -msave-restore. A word of the shadow stack takes the same room."""
        word = self.program.pointer_size
        size = (word * (registers + 1) + 15) // 16 * 16 + word
        return Step(growth=size) if verb == "save" else Step(Flow.RETURN, growth=-size)

    def riscv(self, instruction: Instruction, name: str, text: str) -> Step:
        if found := re.search(r"<__riscv_(save|restore)_(\d+)>", instruction.text):
            return self.prologue(found[1], int(found[2]))
        if name in ("j", "jal", "jr", "jalr"):
            earlier = self.before.get(instruction.address)
            direct = name[-1] != "r" or earlier and earlier.mnemonic == "auipc"
            return Step(Flow.CALL if "al" in name else Flow.JUMP,
                        named_address(instruction) if direct else None)
        if re.fullmatch(r"b(eq|ne|lt|ge|gt|le)[uz]?", name):
            return Step(Flow.JUMP, named_address(instruction), conditional=True)
        if name in ("ret", "mret"):
            return Step(Flow.RETURN)
        if name in ("ebreak", "unimp"):
            return Step(Flow.TRAP)
        if text.startswith("sp,") and not STORE.match(name):
            return self.arithmetic(instruction, name, text)
        return Step(sets_handler="tvec" in text and name != "csrr")

    def aarch64(self, instruction: Instruction, name: str, text: str) -> Step:
        if re.fullmatch(r"b(l|r|lr|\.\w+)?|[ct]bn?z", name):
            return Step(Flow.CALL if name in ("bl", "blr") else Flow.JUMP,
                        named_address(instruction),
                        conditional=name not in ("b", "bl", "br", "blr"))
        if name in ("ret", "eret"):
            return Step(Flow.RETURN)
        if name in ("brk", "udf"):
            return Step(Flow.TRAP)
        if text.startswith(("sp,", "spsel")) and name != "cmp":
            return self.arithmetic(instruction, name, text)
        if "[x18" in text:  # a word of the shadow stack takes the same room
            return Step(growth=8 if name == "str" else -8)
        return Step(growth=self.write_back(text), sets_handler=text.startswith("vbar"))
