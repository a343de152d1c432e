"""The guard of returns on Cortex-M, as the disassembler sees it in what was linked."""
import re
import subprocess
from pathlib import Path

import pytest
from stack.program import Program
from stack.steps import Decoder, Flow, named_address
from suite.system import OUTPUT, ROOT

RETURNS = ROOT / "ports/arch/cortex-m/returns"
BOARDS = [board.parent.name for board in sorted(ROOT.glob("ports/boards/*/board.ini"))
          if re.search(r"(?m)^core = m", board.read_text())]
COMPILERS = {"gcc": ["arm-none-eabi-gcc"], "clang": ["clang", "--target=arm-none-eabi"]}


def unguarded(elf, only_assembly=False):
    """Each even move of sp, and each return through the stack that has no check and no trap."""
    program = Program(Path(elf))
    decoder = Decoder(program)
    found, guarded = [], 0
    for each in program.code.values():
        step = decoder.step(each)
        if (each.symbol.startswith("__") or "<kb_leave_" in each.text  # libgcc's; a mere branch
                or only_assembly and not each.file.endswith((".S", ".inc"))):
            continue
        if step.flow == Flow.RETURN and step.growth:
            check, trap = decoder.before[each.address], program.code.get(each.address + each.size)
            guarded += 1
            if not (trap and trap.mnemonic == "udf" and decoder.step(check).conditional
                    and named_address(check) == trap.address):
                found.append(str(each))
        elif step.growth and step.growth % 8 == 0:
            found.append(str(each))
    assert guarded > 3
    return found


@pytest.mark.parametrize("board", BOARDS)
def test_every_return_of_a_shipped_bootloader_is_guarded(board):
    assert unguarded(ROOT / "build/boards" / board / "bootloader.elf") == []


@pytest.mark.parametrize("core", ["m0plus", "m3", "m4"])
def test_every_return_of_a_kernel_is_guarded(core):
    assert unguarded(ROOT / f"build/kernels/{core}.elf", only_assembly=True) == []


def test_an_application_is_left_as_its_compiler_made_it():
    assert len(unguarded(ROOT / "build/boards/mps2-an386/app.elf")) > 20


@pytest.mark.parametrize("program, unused", [("mps2-an386/bootloader", "kb_audit_append"),
                                             ("nucleo-g071rb/strict-port-check", "kb_ed25519")])
def test_the_guard_keeps_no_unused_function(program, unused):
    names = subprocess.check_output(["arm-none-eabi-nm", ROOT / f"build/boards/{program}.elf"],
                                    text=True)
    assert "kb_leave_" in names and unused not in names


def link(compiler, core, level, guarded, source=Path(__file__).with_name("awkward_frames.c")):
    """In the current folder."""
    cpu = ["-mthumb", f"-mcpu=cortex-{core}"]
    command = [*COMPILERS[compiler], *cpu, level, "-g", "-flto", "-ffunction-sections",
               *["-pipe"] * (level == "-O2")]
    subprocess.run([*command, "-ffreestanding", "-fno-optimize-sibling-calls", "-c", source,
                    "-o", "program.o"], check=True)
    libgcc = subprocess.check_output([*COMPILERS["gcc"], *cpu, "-print-libgcc-file-name"],
                                     text=True)
    elf = f"{'guarded' if guarded else 'plain'}.elf"
    command += ["-nostdlib", "-Wl,-e,top", "program.o", libgcc.strip(), "-o", elf]
    if guarded:
        command = (["sh", RETURNS / "link_with_clang.sh", *command] if compiler == "clang"
                   else [*command, f"-B{RETURNS}/"])
    subprocess.run(command, check=True)
    return elf


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_jump_table_of_clangs_is_refused(capfd):
    cases = "".join(f"case {i}: sink *= {i + 3}; sink++; break;" for i in range(9))
    Path("top.c").write_text(f"volatile int sink; void top(int n) {{ switch (n) {{ {cases} }} }}")
    with pytest.raises(subprocess.CalledProcessError):
        link("clang", "m4", "-O2", True, "top.c")
    assert "-fno-jump-tables" in capfd.readouterr().err


def result_of(core, elf, seed):
    output = subprocess.check_output([OUTPUT / "meter", core, elf, "top", str(seed)], text=True)
    return re.search(r"result=\S+", output)[0]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("core", ["m0plus", "m4"])
@pytest.mark.parametrize("level", ["-Os", "-O2"])
def test_a_guarded_program_computes_what_it_did_before(compiler, core, level):
    plain, guarded = (link(compiler, core, level, each) for each in (False, True))
    assert unguarded(plain) and not unguarded(guarded)
    for seed in 0, 1, 0x89abcdef:
        assert result_of(core, guarded, seed) == result_of(core, plain, seed)
