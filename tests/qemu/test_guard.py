"""Stray jumps in the midst of a verification, with the debugger in the place of a glitch."""
import pytest

from machine import CORTEX_M_BOARDS, Board

WITH_MPU = [name for name in CORTEX_M_BOARDS if name.startswith("mps2")]
ARM_STACK, ARM_PC, RISCV_RETURN, RISCV_STACK = 13, 15, 1, 2
MEMORY_FAULT_STATUS, FETCH_FORBIDDEN = 0xe000ed28, 1
ARM_LOOP, ARM_NOP = b"\xfe\xe7", b"\x00\xbf"


@pytest.fixture
def verifying(sign, start):
    """A board that is about to compare a key's name, and the image that it is checking."""
    def verifying(*names):
        board = Board(*names)
        image = sign(board, "1.0.0")
        machine = start(board, board.flash(image))
        machine.run_until(board.symbol("kb_compare"))
        return board, image, machine
    return verifying


@pytest.mark.parametrize("name", WITH_MPU)
@pytest.mark.parametrize("where", ["slot", "stack"])
def test_a_cortex_m_runs_nothing_but_the_bootloader_until_the_jump(verifying, name, where):
    board, image, machine = verifying(name)
    target = int.from_bytes(image[0x204:0x208], "little") & ~1
    if where == "stack":
        target = machine.register(ARM_STACK) - 256
        machine.write_memory(target, ARM_LOOP)
    machine.set_register(ARM_PC, target)
    machine.run_until(board.symbol("kb_cortex_m_halt"))
    status = machine.read_memory(range(MEMORY_FAULT_STATUS, MEMORY_FAULT_STATUS + 4))
    assert status[0] == FETCH_FORBIDDEN


@pytest.mark.parametrize("names", [("external", "mps2-an386"), ("rom-an521", "mps2-an521")])
def test_the_rom_that_a_board_names_runs_and_its_neighbour_does_not(verifying, names):
    board, _, machine = verifying(*names)
    rom = board.range("bootloader", "rom")
    machine.write_memory(rom.stop - 4, 2 * ARM_NOP + ARM_LOOP)
    machine.set_register(ARM_PC, rom.stop - 4)
    machine.run_until(board.symbol("kb_cortex_m_halt"))
    frame = machine.register(ARM_STACK)
    assert machine.read_memory(range(frame + 24, frame + 28)) == rom.stop.to_bytes(4, "little")


@pytest.mark.parametrize("name", ["microbit", "mps2-an386"])
def test_a_cortex_m_does_not_return_from_an_unbalanced_stack(verifying, name):
    """The micro:bit has no MPU, so only the check of the stack keeps it out of the slot."""
    board, image, machine = verifying(name)
    machine.run_until(board.symbol("kb_leave_r4_r5_r6_pc"))
    entry = image[int.from_bytes(image[8:10], "little") + 4:][:4]
    machine.set_register(ARM_STACK, machine.register(ARM_STACK) - 20)
    machine.write_memory(machine.register(ARM_STACK), 4 * entry)
    machine.run_until(board.symbol("kb_cortex_m_halt"))
    faulted_at = machine.register(ARM_STACK) + 24
    assert machine.read_memory(range(faulted_at, faulted_at + 4)) == (
        board.symbol("kb_leave_r4_r5_r6_pc") + 8).to_bytes(4, "little")


def test_a_flash_is_stopped_before_the_jump(verifying):
    board, _, machine = verifying("external", "mps2-an386")
    flag = range(board.symbol("outer_is_awake"), board.symbol("outer_is_awake") + 1)
    assert machine.read_memory(flag) == b"\1"
    machine.run_until(board.symbol("kb_cortex_m_jump"))
    assert machine.read_memory(flag) == b"\0"


def test_risc_v_does_not_return_to_an_address_that_was_changed_on_the_stack(verifying):
    board, image, machine = verifying("virt-rv32")
    payload = board.primary.start + int.from_bytes(image[8:10], "little")
    machine.run_until(board.symbol("__riscv_restore_0"))
    machine.write_memory(machine.register(RISCV_STACK) + 12, payload.to_bytes(4, "little"))
    machine.run_until(board.symbol("kb_core_halt"))
    assert machine.register(RISCV_RETURN) == payload  # the application would have used ra


def test_risc_v_calls_nothing_outside_the_bootloader(verifying):
    board, image, machine = verifying("virt-rv32")
    payload = board.primary.start + int.from_bytes(image[8:10], "little")
    # The image's structure begins with its flash; this one's keep_alive() is the payload.
    flash = machine.register(RISCV_STACK) - 2048
    machine.write_memory(flash, 2 * payload.to_bytes(4, "little"))
    machine.write_memory(board.symbol("images"), flash.to_bytes(4, "little"))
    machine.run_until(board.symbol("kb_core_halt"))
    assert machine.register(RISCV_STACK) > flash  # the application has a stack of its own
