"""The checks by parts on boards with several cores."""
import random

import pytest

from machine import Board

SIZE = 1 << 18
MACHINES = [("parallel-an521", "mps2-an521", 2),
            *((f"parallel-rv{bits}", f"virt-rv{bits}", harts)
              for bits in (32, 64) for harts in (1, 2, 14))]


@pytest.fixture
def large(sign, tmp_path):
    def large(board, version="1.0.0"):
        code = board.application.with_suffix(".bin").read_bytes()
        (tmp_path / "app.bin").write_bytes(code + random.Random(1).randbytes(SIZE))
        return bytearray(sign(board, version, program="app.bin"))
    return large


@pytest.mark.parametrize("name, qemu, cores", MACHINES)
def test_an_image_boots_and_a_changed_one_does_not(large, start, name, qemu, cores):
    board = Board(name, qemu)
    image = large(board)
    machine = start(board, board.flash(image), options=["-smp", str(cores)]).run()
    assert "app: version 1.0.0" in machine.settle()
    assert "app: version 1.0.0" in machine.command("reset")
    machine.kill()

    image[SIZE * cores // 15] ^= 1
    output = start(board, board.flash(image), options=["-smp", str(cores)]).run().settle()
    assert "keelboot: halted" in output and "part" in output


@pytest.mark.parametrize("name, qemu, cores", [each for each in MACHINES if each[2] == 2])
def test_workers_leave_the_ram_alone_after_the_jump(sign, start, name, qemu, cores):
    """An update starts and parks the workers three times in one boot."""
    board = Board(name, qemu)
    machine = start(board, board.flash(sign(board, "1.0.0")), options=["-smp", "2"]).run()
    machine.settle()
    machine.stage(sign(board, "2.0.0"))
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    machine.interrupt()
    wiped = board.range("board", "ram")[0x1000:0x3000] if "an521" in name else board.range(
        "bootloader", "ram")
    assert not any(machine.read_memory(wiped))


@pytest.mark.parametrize("name, qemu, function",
                         [("parallel-an521", "mps2-an521", "kb_sse200_work"),
                          ("parallel-rv32", "virt-rv32", "kb_riscv_work")])
def test_a_worker_really_starts(sign, start, tmp_path, name, qemu, function):
    board = Board(name, qemu)
    code = board.application.with_suffix(".bin").read_bytes()
    (tmp_path / "app.bin").write_bytes(code + bytes(3 * SIZE))
    image = sign(board, "1.0.0", program="app.bin")
    start(board, board.flash(image), options=["-smp", "2"]).run_until(board.symbol(function))


def test_an_application_can_start_the_parked_core(sign, start):
    board = Board("parallel-an521", "mps2-an521")
    image = sign(board, "1.0.0", program=board.folder / "second-core.elf")
    start(board, board.flash(image)).run().expect("the second core runs")


@pytest.mark.parametrize("entropy", [True, False])
def test_a_sample_is_drawn_only_with_entropy(large, start, entropy):
    board = Board("sampled-rv64", "virt-rv64")
    options = ["-icount", "shift=0,sleep=off", "-cpu", f"rv64,zkr={'on' if entropy else 'off'}"]
    machine = start(board, board.flash(large(board)), options=options).run()
    full, later = (int(output.split(" ticks")[0].rsplit("(")[-1])
                   for output in (machine.settle(), machine.command("reset")))
    assert (later < full / 2) == entropy
