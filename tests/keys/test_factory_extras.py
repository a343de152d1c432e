"""What `factory` has for a chip's ROM and its option bytes."""
import struct
from pathlib import Path

import pytest

from edits import edited
from hex_reader import read_intel_hex

ROOT = Path(__file__).resolve().parents[2]
RP2040 = 0xe48bff56
LATER_CODE = ("48K at 0x08000000", "0xbf00 at 0x08000100")
WRITES_TWICE = ("write-size = 8", "write-size = 8\nwrite-once = no")


@pytest.fixture
def factory(keelboot):
    """The command for a shipped board with these edits, and a stand-in for its bootloader."""
    def prepare(*edits, board="nucleo-l476rg", start=0x08000000):
        text = (ROOT / "ports/boards" / board / "board.ini").read_text()
        text = edited(text, edits)
        Path("board.ini").write_text(text)
        keelboot("keygen", "--type", "ed25519", "--key", "key.pem")
        keelboot("getpubhash", "--key", "key.pem", "--encoding", "raw", "--output", "name")
        vectors = struct.pack("<II", 0x20004000, start + 9)
        Path("boot.bin").write_bytes(vectors + Path("name").read_bytes())
        Path("app.bin").write_bytes(struct.pack("<II", 0x20004000, 0x08010209) + bytes(999))
        keelboot("sign", "-b", "board.ini", "-k", "key.pem", "-v", "1.0.0", "-s", 1, "app.bin",
                 "v1")
        return ("factory", "--development", "-b", "board.ini", "-k", "key.pem", "--bootloader",
                "boot.bin", "-a", "v1")
    return prepare


@pytest.mark.parametrize("board, edits, expected", [
    ("nucleo-l476rg", (), "WRP1A_STRT=0 WRP1A_END=23 BFB2=0\n"),
    ("nucleo-l476rg", ("code = 48K", "code = 32K"), "WRP1A_END=15 BFB2=0\n"),
    ("nucleo-l476rg-dual-bank", (), "WRP1A_END=23 WRP2A_STRT=0 WRP2A_END=23 BFB2=0\n"),
    ("nucleo-l476rg", ("l4_require", "f4_require_frozen", "code = 48K", "code = 4K"),
     ": nWRP0=0 nWRP1=0, and last readout protection level 2")])
def test_the_option_bytes_come_from_the_board_file(keelboot, factory, board, edits, expected):
    assert expected in keelboot(*factory(*edits, board=board), "out.hex").stdout


def test_a_boot_block_goes_before_the_code_and_nowhere_that_is_taken(keelboot, factory):
    command = factory(*LATER_CODE, start=0x08000100)
    Path("block.bin").write_bytes(bytes(range(256)))
    keelboot(*command, "--boot-block", "0x08000000", "block.bin", "out.hex")
    memory = read_intel_hex("out.hex")
    assert [memory[0x08000000 + i] for i in range(256)] == list(range(256))
    for address in "0x08000008", "0x08010000", "0x20000000":
        message = keelboot.error(*command, "--boot-block", address, "block.bin", "x.hex")
        assert "free flash" in message


def test_a_uf2_file_holds_what_the_hex_file_does(keelboot, factory):
    command = factory(*WRITES_TWICE)
    keelboot(*command, "out.hex")
    assert "give --uf2-family" in keelboot.error(*command, "out.uf2")
    keelboot(*command, "--uf2-family", hex(RP2040), "out.uf2")

    blocks = list(struct.iter_unpack("<8I256s220xI", Path("out.uf2").read_bytes()))
    memory = {}
    for number, (*header, data, end) in enumerate(blocks):
        address = header.pop(3)
        assert header == [0x0a324655, 0x9e5d5157, 0x2000, 256, number, len(blocks), RP2040]
        assert end == 0x0ab16f30 and address % 256 == 0 and address not in memory
        memory.update(enumerate(data, address))
    expected = read_intel_hex("out.hex")
    assert memory == {address: 0xff for address in memory} | expected


def test_uf2_is_refused_where_its_filling_would_use_up_a_write(keelboot, factory):
    assert "no second write" in keelboot.error(*factory(), "--uf2-family", "1", "out.uf2")


def test_a_boot_block_does_not_go_over_the_other_banks_bootloader(keelboot, factory):
    command = factory(board="nucleo-l476rg-dual-bank")
    Path("block.bin").write_bytes(bytes(256))
    assert "would lie over the bootloader" in keelboot.error(*command, "--boot-block", "0x08080000",
                                                             "block.bin", "out.hex")
