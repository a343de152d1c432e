"""scripts/stack: on the shipped bootloaders, against the meter, and on awkward programs."""
import subprocess
from pathlib import Path

import pytest
from stack.bound import Analysis, size_of
from stack.cross_check import measured_and_bound, subjects
from stack.facts import OWN, Facts
from suite.system import OUTPUT, ROOT, Failure

SHIPPED = [f"{kind}/{board.parent.name}" for kind, folder in
           (("boards", "ports/boards"), ("examples", "examples"))
           for board in sorted((ROOT / folder).glob("*/board.ini"))]
# Of the QEMU tests' bootloaders, those with the features that no shipped one has.
OTHERS = ["qemu/encrypted", "qemu/hybrid", "qemu/parallel-an521", "qemu/sealed-an386",
          "qemu/sampled-rv64"]
COMPILERS = {
    "m0plus": "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0plus",
    "m4": "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4",
    "rv32": "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32",
    "a64": "aarch64-linux-gnu-gcc -static -fno-pie -no-pie",
}
PRELUDE = """volatile int input;
#define FUNCTION __attribute__((noipa)) static
#define USE(size) volatile char local[size]; local[input] = 1
"""


@pytest.mark.parametrize("name", SHIPPED + OTHERS)
def test_every_stack_fits_and_the_linker_script_demands_enough(name):
    analysis = Analysis(ROOT / "build" / name / "bootloader.elf")
    main, *workers = analysis.stacks()
    assert 1500 < main.bound <= analysis.symbol("kb_stack_reserve") <= main.room
    assert len(workers) == name.endswith(("parallel-an521", "sampled-rv64", "opensbi"))
    assert all(500 < worker.bound <= worker.room for worker in workers)


def test_what_the_meter_measures_is_below_the_bound_and_near_it():
    for subject in subjects("m4", ["boot-ed25519", "rsa2048-prepared"]):
        measured, bound = measured_and_bound(subject)
        assert measured <= bound < 1.25 * measured


@pytest.mark.parametrize("core, row, file, arguments", [
    ("m0plus", "sha256-small", "armv6m/sha256_buffer.S", ["out:256"]),
    ("m4", "sha256-small", "armv7m/sha256_buffer.S", ["out:256"]),
    ("m0plus", "sha512-small", "armv6m/sha512_blocks_compact.S", ["out:64", "out:128", "1"]),
])
def test_a_stated_frame_is_what_the_meter_measures(core, row, file, arguments):
    fact, = (fact for fact in Facts([OWN]).rows["frame"] if fact["file"].endswith(file))
    result = subprocess.run([OUTPUT / "meter", core, OUTPUT / core / f"{row}.elf", fact["function"],
                             *arguments], check=True, capture_output=True, text=True)
    assert f"stack={fact['value']}" in result.stdout.split()


def link(core, text, *options):
    """The frame of each function, by the compiler's own account."""
    Path("program.c").write_text(PRELUDE + text)
    subprocess.run([*COMPILERS[core].split(), "-g", "-Os", "-nostdlib", "-fstack-usage",
                    "-Wl,-e,top", "program.c", "-o", "program", *options, "-lgcc"], check=True)
    rows = (line.split("\t") for line in next(Path().glob("*.su")).read_text().splitlines())
    return {name.split(":")[-1]: int(size) for name, size, _ in rows}


def bound(*facts):
    analysis = Analysis(Path("program"), [Path.cwd()], facts)
    return size_of(analysis.deepest(analysis.symbol("top")))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("core", COMPILERS)
def test_a_pointer_leads_to_the_functions_of_its_type_whose_address_is_taken(core):
    cases = "".join(f"case {i}: input *= {i + 3}; input++; break;\n" for i in range(9))
    frames = link(core, """
        FUNCTION int in_a_table(int n) { USE(100); return n; }
        FUNCTION int in_the_code(int n) { USE(9000); return n; }
        FUNCTION int of_another_type(long long n) { USE(20000); return n; }
        int never_taken(int n) { USE(30000); return n; }
        struct { int (*run)(int); int (*other)(long long); } table = {in_a_table, of_another_type};
        FUNCTION void choose(void) { table.run = in_the_code; }
        void top(void) {
            USE(40);
            choose();
            switch (input) {
            """ + cases + """case 9: input = table.run(1);
            }
        }""")
    assert bound() == frames["top"] + frames["in_the_code"]


UNBOUNDED = {
    "changes sp by an unknown amount": "void top(void) { USE(input); }",
    "go round for ever: top > top": "void top(void) { USE(8); if (input) top(); input++; }",
    "go round for ever: top > inner > top": """
        void top(void);
        void (*volatile hook)(void) = top;
        FUNCTION int inner(int n) { hook(); return n; }
        void top(void) { input = inner(1); }""",
    "has no known type": "void top(void) { ((void (*)(void))(long)input)(); input++; }",
}


@pytest.mark.parametrize("core", COMPILERS)
@pytest.mark.parametrize("message", UNBOUNDED)
def test_what_cannot_be_bounded_is_refused(core, message):
    link(core, UNBOUNDED[message])
    with pytest.raises(Failure, match=message):
        bound()


def test_a_loop_that_pushes_needs_a_stated_frame():
    link("m4", 'void top(void) { __asm__("1: push {r0}; subs r0, #1; bne 1b"); }')
    with pytest.raises(Failure, match="reached with 0 and with 4 bytes"):
        bound()
    Path("facts").write_text("file\tfunction\tfact\tvalue\treason\n"
                             "program.c\ttop\tframe\t64\tr0 < 17")
    assert bound(Path("facts")) == 64


def test_the_script_counts_exception_frames_and_fails_a_stack_that_is_too_small():
    def check(room):
        frames = link("m4", """
            void top(void) { USE(1000); }
            FUNCTION void fault(void) { USE(200); }
            FUNCTION void halt(void) { for (;;) ; }
            __attribute__((section(".vectors"))) void (*const table[])(void) = {
                0, top, halt, fault, halt};
            """, f"-Wl,--defsym=kb_stack_top={room},--defsym=kb_bss_end=0")
        return frames["top"] + frames["fault"] + 3 * 36, subprocess.run(
            [ROOT / "scripts/stack", "program"], capture_output=True, text=True)

    needed, result = check(1000)
    assert result.returncode == 1
    assert f"at most {needed:,} bytes, and has 1,000; it can" in result.stdout
    assert check(needed)[1].returncode == 0
