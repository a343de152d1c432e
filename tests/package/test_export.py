"""`keelboot export`: a library that any build can compile and link, for every board."""
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BOARDS = {path.parent.name: path for path in sorted(ROOT.glob("ports/boards/*/board.ini"))}
AN385 = BOARDS["mps2-an385"].read_text()
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
FROM_LIBC = {"memcpy", "memset", "memcmp"}
ARM = ["arm-none-eabi-gcc", "-mthumb", "-mcpu=cortex-m3"]


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compiler_for(board):
    core = re.search(r"^core = (\w+)", board.read_text(), re.M)[1]
    flags = re.search(rf"set\(core_flags_{core} ([^)]*)", (ROOT / "cmake/cores.cmake").read_text())
    return ["riscv64-unknown-elf-gcc" if core.startswith("rv") else "arm-none-eabi-gcc",
            "-ffreestanding", *flags[1].replace("-msave-restore", "").split()]


def symbols(keelboot, board, compiler, *options):
    """Exports and compiles the library. Returns the names that it defines, and those it needs."""
    keelboot("export", "--board", board, *options, "lib")
    sources = sorted(Path("lib").glob("*.c"))
    assert 1 <= len(sources) <= 4
    run(*compiler, *STRICT, "-r", "-nostdlib", "-o", "lib.o", *sources)
    table = [line.split()[-2:] for line in run("nm", "--extern-only", "lib.o").splitlines()]
    return ({name for kind, name in table if kind != "U"},
            {name for kind, name in table if kind == "U" and not name.startswith("__")})


@pytest.mark.parametrize("name", BOARDS)
def test_the_library_needs_and_defines_nothing_of_the_users(keelboot, name):
    defined, needed = symbols(keelboot, BOARDS[name], compiler_for(BOARDS[name]))
    assert needed <= FROM_LIBC
    assert {"kb_board_layout", "kb_stage_write", "kb_confirm", "kb_status_text"} <= defined
    handlers = ["NMI_Handler"] if "kb_cortex_m_nmi" in defined else []
    assert [name for name in defined if not name.startswith("kb_")] == handlers
    assert not {"kb_boot", "kb_board_boot", "kb_sha256_fast"} & defined


def test_a_torn_word_finds_a_handler_unless_the_user_brings_one(keelboot):
    board = BOARDS["nucleo-l476rg"]
    assert "NMI_Handler" in symbols(keelboot, board, ARM)[0]
    assert re.search(r"<NMI_Handler>:(\n.+)+<kb_cortex_m_nmi>",
                     run("arm-none-eabi-objdump", "-d", "lib.o"))
    defined = symbols(keelboot, board, ARM, "--own-nmi-handler")[0]
    assert "kb_cortex_m_nmi" in defined and "NMI_Handler" not in defined


def test_features_bring_their_calls(keelboot):
    Path("board.ini").write_text(AN385.replace("state = 16K", "state = 64K")
                                 + "[payload]\ncheck = parts\n[audit]\nsize = 16K\n")
    defined, needed = symbols(keelboot, "board.ini", ARM)
    assert needed <= FROM_LIBC
    assert {"kb_download_begin", "kb_sha256_fast"} <= defined
    assert {"kb_audit_read", "kb_board_audit_area"} <= defined


def test_a_driver_of_the_users_is_all_that_is_missing(keelboot):
    Path("board.ini").write_text(AN385.replace("kb_mps2_flash", "my_flash"))
    defined, needed = symbols(keelboot, "board.ini", ARM)
    assert needed - FROM_LIBC == {"my_flash"} and "kb_memory_read" in defined


def test_clang_compiles_it(keelboot):
    keelboot("export", "--board", BOARDS["nucleo-l476rg"], "lib")
    run("clang", "--target=thumbv7em-none-eabi", "-ffreestanding", *STRICT, "-c",
        *Path("lib").glob("*.c"))


def test_every_public_header_is_c_for_cpp():
    """A function that C++ has taken for its own cannot be declared again as one of C."""
    headers = [*sorted(ROOT.glob("include/keelboot/*.h")), ROOT / "ports/board.h",
               ROOT / "ports/common/console.h"]
    for header in headers:
        outside = re.sub(r"KB_BEGIN_C.*KB_END_C", "", header.read_text(), flags=re.S)
        assert ";" not in re.sub(r"/\*.*?\*/", "", outside, flags=re.S), header
    program = "".join(f'#include "{header}"\n' for header in headers)
    program += 'extern "C" const char *kb_status_text(kb_status status);\n'
    for compiler in ["arm-none-eabi-g++"], ["clang++", "--target=thumbv7m-none-eabi"]:
        subprocess.run([*compiler, "-std=c++11", "-ffreestanding", *STRICT, "-fsyntax-only",
                        f"-I{ROOT}/include", f"-I{ROOT}/ports", "-xc++", "-"],
                       input=program, text=True, check=True)


def link_with(change, *fragment):
    """Links through GCC, which does not keep the order of scripts and files."""
    script = {"__Vectors": 0x21100200, "kb_board_layout": 0x21100400, "__StackTop": 0x203fff00}
    Path("link.ld").write_text("".join(f"{name} = {value};\n"
                                       for name, value in (script | change).items()))
    subprocess.run(["arm-none-eabi-as", "-o", "app.o"], input="", check=True)
    return subprocess.run([*ARM, "-nostdlib", "-T", "link.ld", "app.o", *fragment],
                          capture_output=True, text=True)


@pytest.mark.parametrize("change, advice", [
    ({}, None),
    ({"_estack": 0x10010000}, None),
    ({"__Vectors": 0}, "flash ORIGIN = 0x21100200"),
    ({"g_pfnVectors": 0x21100000}, "flash ORIGIN = 0x21100200"),
    ({"kb_board_layout": 0x400}, "flash ORIGIN = 0x21100200"),
    ({"__StackTop": 0x20400000}, "RAM ORIGIN = 0x20000000 and LENGTH = 0x3fff00"),
    ({"_estack": 0x20400000}, "_estack is in the bootloader's RAM")])
def test_the_fragment_holds_a_script_to_the_board(keelboot, change, advice):
    keelboot("export", "--board", BOARDS["mps2-an385"], "lib")
    link = link_with(change, "-T", "lib/keelboot.ld")
    assert (link.returncode != 0) == bool(advice) and (advice or "") in link.stderr


def test_the_fragment_fails_where_it_would_check_nothing(keelboot):
    keelboot("export", "--board", BOARDS["mps2-an385"], "lib")
    link = link_with({"__StackTop": 0x20400000}, "lib/keelboot.ld")
    assert link.returncode != 0 and "give keelboot.ld with -T" in link.stderr


def test_only_its_own_files_are_replaced_or_removed(keelboot):
    words = "export", "--board", BOARDS["mps2-an385"], "lib"
    keelboot(*words)
    first = {path: path.read_text() for path in Path("lib").iterdir()}
    Path(f"lib/keelboot_{len(first) - 1}.c").write_text(first[Path("lib/keelboot_1.c")])
    keelboot(*words)
    assert {path: path.read_text() for path in Path("lib").iterdir()} == first

    Path("lib/keelboot.ld").write_text("/* mine */")
    assert "would be lost" in keelboot.error(*words)
    assert Path("lib/keelboot.ld").read_text() == "/* mine */"
