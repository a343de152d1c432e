"""`sign --board` and firmware whose linker script takes all of RAM, the shared area included."""
import struct
import subprocess
from pathlib import Path

import pytest

BOARD = """
[board]
core = m4
ram = 64K at 0x20000000
shared = 256 at {shared}
[flash]
address = 0
sectors = 64 x 4K
write-size = 4
[update]
strategy = direct
[image]
primary = 64K at 0x10000
secondary = 64K at 0x20000
"""
SIGN = "sign", "--board", "board.ini", "--key", "key.pem", "--version", "1.0.0"


@pytest.fixture(autouse=True)
def key(keelboot):
    keelboot("keygen", "--type", "ed25519", "--key", "key.pem")


@pytest.mark.parametrize("shared, stack, remedy", [
    (0x2000ff00, 0x2000ff00, None),
    (0x2000ff00, 0x2000ff08, "ORIGIN = 0x20000000 and LENGTH = 0xff00"),
    (0x2000ff00, 0x20010000, "ORIGIN = 0x20000000 and LENGTH = 0xff00"),
    (0x2000fc00, 0x20010000, "ORIGIN = 0x20000000 and LENGTH = 0xfc00"),
    (0x20000000, 0x20010000, None)])
def test_a_stack_in_the_shared_area_is_refused_with_the_remedy(keelboot, shared, stack, remedy):
    Path("board.ini").write_text(BOARD.format(shared=hex(shared)))
    Path("app.bin").write_bytes(struct.pack("<II", stack, 0x10209) + bytes(100))
    if remedy:
        error = keelboot.error(*SIGN, "app.bin", "out.bin")
        assert "its stack" in error and remedy in error and not Path("out.bin").exists()
    else:
        keelboot(*SIGN, "app.bin", "out.bin")


@pytest.mark.parametrize("name, bss, size, refused", [
    (".noinit", 0x20000000, 4096, True), (".bss", 0x20000100, 4096, False),
    (".noinit", 0x20000000, 256, False), (".bss", 0x20000010, 16, True)])
def test_so_are_variables_unless_they_are_the_area(keelboot, name, bss, size, refused):
    Path("board.ini").write_text(BOARD.format(shared="0x20000000"))
    subprocess.run(["as", "-o", "app.o"], text=True, check=True,
                   input=f".text\n.long 0x20010000, 0x10209\n.fill 96\n.bss\n.skip {size}\n")
    Path("link.ld").write_text(f"SECTIONS {{ .text 0x10200 : {{ *(.text) }} {name} {bss} : "
                               "{ *(.bss) } /DISCARD/ : { *(*) } }")
    subprocess.run(["ld", "-T", "link.ld", "-o", "app.elf", "app.o"], check=True)
    result = keelboot(*SIGN, "app.elf", "out.bin", status=2 if refused else 0)
    assert ("its variables" in result.stderr) == refused
