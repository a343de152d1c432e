"""Updates that the example application receives over its console."""
import random

import pytest

from machine import BOARDS, Board

every_board = pytest.mark.parametrize("name", BOARDS)


@pytest.fixture
def release(sign, tmp_path):
    """Version N.0.0 of the example, with `size` bytes of its own after the code."""
    def release(board, number, *options, size=4 << 10, program=None):
        code = (program or board.application).with_suffix(".bin").read_bytes()
        (tmp_path / "app.bin").write_bytes(code + random.Random(number).randbytes(size))
        return sign(board, f"{number}.0.0", *options, program="app.bin", counter=number)
    return release


def running(start, board, image, **options):
    machine = start(board, board.flash(image), **options).run()
    assert "app: version 1.0.0\n" in machine.settle()
    return machine


@every_board
def test_an_update_is_reverted_unless_it_is_confirmed(release, start, name):
    board = Board(name)
    first, second = release(board, 1), release(board, 2)
    machine = running(start, board, first)

    machine.stage(second)
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    assert "failed: the running image is on trial" in machine.command("update 1", b"x")
    output = machine.command("reset")
    assert "app: version 1.0.0\n" in output and "never confirmed" in output

    machine.place(second)
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    assert "app: confirmed" in machine.command("confirm")
    assert "app: version 2.0.0\n" in machine.command("reset")

    machine.place(first)
    output = machine.command("reset")
    assert "app: version 2.0.0\n" in output and "counter is below the device's" in output


@every_board
@pytest.mark.parametrize("reverting", [False, True])
def test_qemu_is_killed_in_mid_swap_and_restarted(release, start, name, reverting):
    board = Board(name)
    first, second = release(board, 1), release(board, 2)
    machine = start(board, board.flash(first, second))
    if reverting:
        assert "version 2.0.0, on trial" in machine.run().settle()

    # Twice, each time in the middle of a sector: the second cut hits the recovery from the first.
    for offset in (0x1200, 0x1240):
        machine.kill_with_flash_saved()
        machine = start(board)
        machine.run_until(board.primary.start + offset, written=True)
        torn = machine.read_memory(board.primary[:len(first)])
        assert torn not in (first, second)
    machine.kill_with_flash_saved()

    machine = start(board).run()
    assert ("version 1.0.0\n" if reverting else "version 2.0.0, on trial") in machine.settle()
    assert "app: version 1.0.0\n" in machine.command("reset")
    machine.interrupt()
    assert machine.read_memory(board.primary[:len(first)]) == first


def test_a_tampered_update_is_refused_and_the_application_is_told(release, start):
    board = Board("mps2-an386")
    machine = running(start, board, release(board, 1))
    update = bytearray(release(board, 2))
    update[0x1000] ^= 1
    machine.stage(update)
    output = machine.command("reset")
    assert "app: version 1.0.0\n" in output
    assert "last update, to 2.0.0: refused: the contents do not match" in output


def test_overwrite(release, start):
    board = Board("overwrite", "mps2-an385")
    machine = running(start, board, release(board, 1))
    machine.stage(release(board, 2))
    assert "app: version 2.0.0\n" in machine.command("reset")
    assert "app: version 2.0.0\n" in machine.command("reset")


@pytest.mark.parametrize("name, qemu", [("direct", "mps2-an386"), ("ram-load", "mps2-an500"),
                                        ("external", "mps2-an386")])
def test_other_layouts_revert_and_confirm(release, start, name, qemu):
    board = Board(name, qemu)
    second = release(board, 2) if name != "direct" else release(
        board, 2, "--slot", "secondary", program=board.folder / "app-secondary.elf")
    machine = running(start, board, release(board, 1, "--confirm"))
    for command, afterwards in (("nothing", "1.0.0"), ("confirm", "2.0.0")):
        machine.stage(second)
        assert "app: version 2.0.0, on trial" in machine.command("reset")
        machine.command(command)
        assert f"app: version {afterwards}\n" in machine.command("reset")


def test_the_watchdog_is_fed_through_a_swap_and_ends_a_trial_that_hangs(release, sign, start,
                                                                        tmp_path):
    """An instruction takes 16 ns here, so the watchdog allows 625,000 of them."""
    board = Board("watchdog", "mps2-an385")
    machine = running(start, board, release(board, 1), options=["-icount", "shift=4,sleep=off"])
    code = board.application.with_suffix(".bin").read_bytes()
    spin = (board.primary.start + 0x200 + len(code) + 1).to_bytes(4, "little")
    (tmp_path / "hangs.bin").write_bytes(code[:4] + spin + code[8:] + b"\xfe\xe7" * 0x1000)
    machine.stage(sign(board, "2.0.0", program="hangs.bin"))
    output = machine.command("reset")
    assert output.count("install 2.0.0") == 1 and "run 2.0.0" in output
    assert "app: version 1.0.0\n" in output and "never confirmed" in output
