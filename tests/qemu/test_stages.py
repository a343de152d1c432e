"""A device that replaces its bootloader, from its factory file on."""
from pathlib import Path

import pytest

from hex_reader import read_intel_hex
from machine import ROOT, Board
from port import Port

BOARD = Board("stages-mps2-an386", "mps2-an386")
FOLDER = BOARD.folder
ED25519 = ROOT / "build/keys/development.pem"
MLDSA = FOLDER / "mldsa87.pem"
UNDEFINED = b"\x00\xde"  # udf
LR, EXCEPTION_RETURN = 14, 0xfffffff9


@pytest.fixture
def replace(keelboot):
    def replace(name, version, application, *options, second_copy=None):
        Path("app.bin").write_bytes(application)
        keelboot("sign", "--board", FOLDER / f"{name}.ini", "--replaces", FOLDER / "old.ini",
                 "--key", ED25519, "--version", version, "--application=app.bin", "--second-copy",
                 second_copy or FOLDER / f"{name}-second-copy.elf", *options,
                 FOLDER / f"{name}.elf", "update.bin")
        return Path("update.bin").read_bytes()
    return replace


@pytest.fixture
def machine(keelboot, sign, start):
    Path("first.bin").write_bytes(sign(BOARD, "1.0.0"))
    keelboot("factory", "--development", "--board", FOLDER / "old.ini", "--bootloader",
             FOLDER / "old.elf", "--first-stage", FOLDER / "old-first-stage.elf", "--application",
             "first.bin", "factory.hex")
    flash = BOARD.flash()
    for address, byte in read_intel_hex("factory.hex").items():
        if address >= BOARD.flash_address:
            flash[address - BOARD.flash_address] = byte
    machine = start(BOARD, flash, bootloader=FOLDER / "old-first-stage.elf").run()
    assert "app: version 1.0.0\n" in machine.settle()
    return machine


def test_ed25519_gives_way_to_mldsa87_after_two_bootloaders_that_fail(machine, sign, replace):
    post_quantum = sign(BOARD, "2.0.0", key=MLDSA, counter=2)

    machine.place(replace("hanging", "1.5.0", Path("first.bin").read_bytes()))
    assert "last bootloader, 1.5.0: reverted: the bootloader hung" in machine.command("reset")

    machine.place(replace("new", "2.0.0", post_quantum))
    assert "keelboot: halted" in machine.command("reset")
    output = machine.settle()
    assert "app: version 1.0.0\n" in output
    assert "last bootloader, 2.0.0: reverted: the image is not signed" in output

    machine.stage(replace("new", "2.0.0", post_quantum, "--together"))
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    machine.command("confirm")
    assert "last bootloader, 2.0.0: installed" in machine.command("reset")

    machine.place(sign(BOARD, "3.0.0", counter=3))
    assert "3.0.0: refused: the image is not signed" in machine.command("reset")
    machine.stage(sign(BOARD, "3.0.0", key=MLDSA, counter=3))
    assert "app: version 3.0.0, on trial" in machine.command("reset")


@pytest.mark.parametrize("function, reason", [("kb_reset", "the bootloader hung, faulted"),
                                              ("kb_stages_jump", "the image was never confirmed")],
                         ids=["at-once", "after-its-writes"])
def test_a_successor_that_faults_is_reverted_with_its_application(machine, sign, replace, function,
                                                                  reason):
    def address_of(name):
        return BOARD.symbol(name, "new-second-copy.elf") & ~1

    build = bytearray((FOLDER / "new-second-copy.bin").read_bytes())
    offset = address_of(function) - address_of("kb_plain_vectors")
    build[offset:offset + len(UNDEFINED)] = UNDEFINED
    Path("faulting.bin").write_bytes(build)
    machine.place(replace("new", "2.0.0", sign(BOARD, "2.0.0", key=MLDSA, counter=2), "--together",
                          second_copy="faulting.bin"))

    machine.interrupt()
    machine.send(b"reset\n")
    machine.run_until(address_of("kb_cortex_m_halt"))
    assert machine.register(LR) == EXCEPTION_RETURN
    output = machine.run().settle()
    assert "app: version 1.0.0\n" in output
    assert f"last bootloader, 2.0.0: reverted: {reason}" in output


def test_the_client_uploads_a_bootloader_alone_or_with_its_application(keelboot, machine, sign,
                                                                       replace):
    def upload():
        machine.command("recover")
        with Port(machine) as port:
            assert "holds a bootloader" in keelboot("upload", "-p", port, "--reset",
                                                    "update.bin").stdout
        return machine.settle()

    replace("hanging", "1.5.0", Path("first.bin").read_bytes())
    assert "last bootloader, 1.5.0: reverted" in upload()
    replace("new", "2.0.0", sign(BOARD, "2.0.0", key=MLDSA, counter=2), "--together")
    assert "app: version 2.0.0, on trial" in upload()
