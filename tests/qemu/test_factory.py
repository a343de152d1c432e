"""Factory files in QEMU: everything that the machine holds comes from the one file."""
import pytest

from hex_reader import read_intel_hex
from machine import ROOT, Board

USUAL_KEY = ROOT / "build/keys/development.pem"
BOARDS = {
    "swap": ("mps2-an386",),
    "overwrite": ("overwrite", "mps2-an385"),
    "direct": ("direct", "mps2-an386"),
    "ram-load": ("ram-load", "mps2-an500"),
}
KEYRING = ("keyring", "mps2-an386")


@pytest.fixture
def program(keelboot, start, tmp_path):
    """Makes the file for an image, and powers a blank board on with it."""
    def program(board, image, *options, spoil=None):
        (tmp_path / "app.bin").write_bytes(image)
        keelboot("factory", "--board", board.file, "--bootloader", board.folder / "bootloader.elf",
                 "--application", "app.bin", *options, "factory.hex")
        memory = read_intel_hex("factory.hex")
        if spoil:
            memory[spoil] ^= 1
        code, flash = bytearray(b"\xff" * len(board.code)), board.flash()
        for address, value in memory.items():
            if address in board.code:
                code[address - board.code.start] = value
            else:
                flash[address - board.flash_address] = value
        (tmp_path / "code.bin").write_bytes(code)
        return start(board, flash, bootloader=tmp_path / "code.bin").run(), flash
    return program


@pytest.mark.parametrize("strategy", BOARDS)
def test_it_boots_twice_and_writes_nothing(program, sign, strategy):
    board = Board(*BOARDS[strategy])
    machine, flash = program(board, sign(board, "1.0.0", counter=4),
                             "--development", "--key", USUAL_KEY)
    assert "app: version 1.0.0" in machine.settle()
    assert "app: version 1.0.0" in machine.command("reset")
    machine.kill()
    assert machine.flash_file.read_bytes().startswith(flash)


def test_a_key_in_otp_counts_only_with_its_hash_there(program, sign):
    board = Board(*KEYRING)
    machine, _ = program(board, sign(board, "1.0.0"), spoil=board.range("key first", "otp")[-1])
    assert "not trusted" in machine.settle()


def test_a_product_moves_from_that_key_to_another(program, sign):
    board = Board(*KEYRING)
    machine, _ = program(board, sign(board, "1.0.0"))
    assert "app: version 1.0.0" in machine.settle()
    machine.stage(sign(board, "2.0.0", "--retire", "first", key=board.folder / "second.pem"))
    assert "app: version 2.0.0" in machine.command("reset")
    machine.command("confirm")
    machine.command("reset")
    machine.stage(sign(board, "3.0.0"))
    output = machine.command("reset")
    assert "has retired" in output and "app: version 2.0.0" in output
