"""The Cortex-M55 of the AN547, which also runs what is built for the M23 and the M85."""
import subprocess
from pathlib import Path

import pytest

from machine import ROOT, Board

ARM_PC, MEMORY_FAULT_STATUS, FETCH_FORBIDDEN = 15, 0xe000ed28, 1


@pytest.fixture
def board():
    return Board("mps3-an547")


def test_boot_update_revert_and_confirmation(board, sign, start):
    machine = start(board, board.flash(sign(board, "1.0.0"))).run()
    assert "app: version 1.0.0\n" in machine.settle()
    second = sign(board, "2.0.0")

    machine.place(second[:-1] + bytes([second[-1] ^ 1]))
    assert "signature does not match" in machine.command("reset")
    machine.stage(second)
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    assert "never confirmed" in machine.command("reset")
    machine.place(second)
    machine.command("reset")
    assert "app: confirmed" in machine.command("confirm")
    assert "app: version 2.0.0\n" in machine.command("reset")


def test_a_stray_jump_into_the_slot_faults(board, sign, start):
    machine = start(board, board.flash(sign(board, "1.0.0")))
    machine.run_until(board.symbol("kb_sha256_blocks"))
    machine.set_register(ARM_PC, board.symbol("kb_cortex_m_start", "app.elf") & ~1)
    machine.run_until(board.symbol("kb_cortex_m_halt"))
    status = machine.read_memory(range(MEMORY_FAULT_STATUS, MEMORY_FAULT_STATUS + 4))
    assert status[0] == FETCH_FORBIDDEN


@pytest.mark.parametrize("core, architecture", [("m23", "v8-M.baseline"),
                                                ("m85", "v8.1-M.mainline")])
def test_a_core_without_a_board_of_its_own_boots(board, sign, start, tmp_path, core, architecture):
    Path("board.ini").write_text(board.file.read_text().replace("core = m55", f"core = {core}"))
    for command in (["--preset", core, "-S", ROOT, "-B", "build", "-DKEELBOOT_BENCH=OFF",
                     f"-DKEELBOOT_OUTPUT={tmp_path}/out", f"-DKEELBOOT_BOARDS={tmp_path}/board.ini",
                     f"-DKEELBOOT_KEY={ROOT}/build/keys/development.pem"],
                    ["--build", "build", "--target", f"{tmp_path.name}_bootloader"]):
        subprocess.run(["cmake", *command], check=True, stdout=subprocess.DEVNULL)
    bootloader = tmp_path / "out/boards" / tmp_path.name / "bootloader.elf"
    attributes = subprocess.check_output(["arm-none-eabi-readelf", "-A", bootloader], text=True)
    assert f"Tag_CPU_arch: {architecture}" in attributes

    machine = start(board, board.flash(sign(board, "1.0.0")), bootloader=bootloader).run()
    assert "app: version 1.0.0\n" in machine.settle()
