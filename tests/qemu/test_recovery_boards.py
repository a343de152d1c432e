"""Serial recovery on the boards, with the `keelboot` client on a pseudo-terminal."""
import hashlib
import itertools
import json
import os
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from machine import BOARDS, TIMEOUT, Board
from port import Port, frame

WITH_RECOVERY = [name for name in BOARDS if Board(name).settings.has_section("recovery")]
IN_RECOVERY = "in serial recovery"


@pytest.fixture
def board():
    return Board("mps2-an386")


@pytest.fixture
def asked(board, sign, start):
    """Version 1 runs, and has asked for recovery."""
    machine = start(board, board.flash(sign(board, "1.0.0"))).run()
    machine.settle()
    assert f"on request; {IN_RECOVERY}" in machine.command("recover")
    sign(board, "2.0.0")
    return machine


def has_begun(machine):
    """Whether the first 2 KiB of the upload have reached the secondary slot."""
    with open(machine.flash_file, "rb") as flash:
        flash.seek(machine.board.secondary.start - machine.board.flash_address)
        return Path("out.bin").read_bytes()[:2048] in flash.read(8192)


def pull_the_cable(keelboot, machine):
    """Ends a client in the middle of its upload."""
    pulled = threading.Event()

    def until_begun(line):
        if has_begun(machine):
            pulled.set()
        return b"" if pulled.is_set() else line

    with Port(machine, until_begun) as port:
        with subprocess.Popen([keelboot.program, "upload", "-p", port, "out.bin"]) as client:
            in_time = pulled.wait(TIMEOUT)
            client.kill()
    assert in_time


@pytest.mark.parametrize("name", WITH_RECOVERY)
def test_a_blank_board_is_recovered(keelboot, sign, start, name):
    board = Board(name)
    machine = start(board, board.flash()).run()
    assert f"no image header; {IN_RECOVERY}" in machine.settle()
    sign(board, "2.0.0")
    with Port(machine) as port:
        keelboot("upload", "--port", port, "--reset", "out.bin")
    assert "app: last update, to 2.0.0: installed" in machine.settle()  # there is no way back


def test_an_upload_is_listed_tried_and_reverted(keelboot, asked):
    with Port(asked) as port:
        assert "version 2.0.0+0 is uploaded" in keelboot("upload", "-p", port, "out.bin").stdout
        listing = keelboot("list", "-p", port).stdout.splitlines()
        keelboot("reset", "-p", port)
    assert listing[::2] == ["image 0, primary slot: 1.0.0, active, confirmed",
                            "image 0, secondary slot: 2.0.0, pending"]
    image = Path("out.bin").read_bytes()
    assert listing[3].strip() == hashlib.sha256(image[:image.rindex(b"\x07\x69\x90\0")]).hexdigest()
    since_entry = asked.settle()
    assert "app: version 2.0.0, on trial" in since_entry
    assert since_entry.count("keelboot: install") == 1, "recovery must print nothing"
    assert "app: version 1.0.0" in asked.command("reset")


def test_the_client_gives_the_reason_for_a_refusal(keelboot, board, sign, asked):
    sign(board, "2.0.0", counter=0)
    Path("large").write_bytes(bytes(len(board.primary)))
    keelboot("sign", "-v", "3", "-H", "32", "--pad-header", "-S", "0", "large", "large.bin")
    with Port(asked) as port:
        assert "below the device's" in keelboot("upload", "-p", port, "out.bin", status=1).stderr
        listing = keelboot("list", "-p", port).stdout
        assert "secondary slot: refused: the security counter" in listing
        assert "the device takes" in keelboot("upload", "-p", port, "large.bin", status=1).stderr
        assert "no image 1" in keelboot.error("upload", "-p", port, "--image", 1, "out.bin")
        assert "no command to read an audit log" in keelboot.error("getlog", "-p", port, "log")
        keelboot("reset", "-p", port)
    assert "app: version 1.0.0" in asked.settle()


def test_noise_cut_off_frames_and_lost_replies_are_outlasted(keelboot, asked):
    requests, replies = itertools.count(), itertools.count()

    def spoil(line):
        return {20: line[:50], 45: line[:9] + b"\x06" + line[10:],
                70: bytes(range(256)) + line}.get(next(requests), line)

    with Port(asked, spoil, lambda line: b"" if next(replies) == 5 else line) as port:
        assert "sent again" in keelboot("upload", "-p", port, "--reset", "out.bin").stderr
    assert "app: version 2.0.0" in asked.settle()


def test_an_interrupted_upload_resumes(keelboot, asked):
    pull_the_cable(keelboot, asked)
    with Port(asked) as port:
        assert "resuming at byte" in keelboot("upload", "-p", port, "--reset", "out.bin").stderr
    assert "app: version 2.0.0" in asked.settle()


def test_power_fails_in_the_middle_of_an_upload(keelboot, board, start, asked):
    pull_the_cable(keelboot, asked)
    asked.kill()

    machine = start(board).run()
    assert "app: version 1.0.0\n" in machine.settle()
    machine.command("recover")
    with Port(machine) as port:
        keelboot("upload", "-p", port, "--reset", "out.bin")
    assert "app: version 2.0.0" in machine.settle()


def test_the_client_starts_over_if_the_device_does(keelboot, board, sign, start):
    machine = start(board, board.flash()).run()
    machine.settle()
    sign(board, "2.0.0")
    resets = [frame(bytes([2, 0, 0, 0, 0, 0, 0, 5]))]
    with Port(machine, lambda line:
              resets.pop() if resets and has_begun(machine) else line) as port:
        assert "lost its place" in keelboot("upload", "-p", port, "--reset", "out.bin").stderr
    assert "app: version 2.0.0" in machine.expect("app: ready")


def test_a_terminal_is_shown_the_progress(keelboot, asked):
    screen, terminal = os.openpty()
    with Port(asked) as port:
        process = os.posix_spawn(keelboot.program, ["keelboot", "upload", "-p", port, "out.bin"],
                                 os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, terminal, 2)])
        assert os.waitpid(process, 0)[1] == 0
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert f"[{' ' * 40}]   0%" in shown and f"[{'#' * 40}] 100%" in shown


@pytest.mark.parametrize("level, outcome", [(0, IN_RECOVERY), (1, "app: version 1.0.0")])
def test_the_button_of_the_microbit_enters_recovery(sign, start, level, outcome):
    board = Board("microbit")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("pins")
        server.listen()
        machine = start(board, board.flash(sign(board, "1.0.0")),
                        options=["-accel", "tcg", "-qtest", "unix:pins"])
        with server.accept()[0] as pins:
            pins.sendall(f"set_irq_in /machine/nrf51 unnamed-gpio-in 17 {level}\n".encode())
            assert pins.recv(16) == b"OK\n"
            assert outcome in machine.run().settle()


def test_a_board_without_recovery_is_about_5_kib_smaller_and_says_so(board, sign, start):
    plain = Board("no-recovery", "mps2-an386")
    sizes = [(each.folder / "bootloader.bin").stat().st_size for each in (board, plain)]
    assert 0 < sizes[0] - sizes[1] <= 5376
    machine = start(plain, plain.flash(sign(plain, "1.0.0"))).run()
    machine.settle()
    assert "has no serial recovery" in machine.command("recover")


def test_the_audit_log_is_read_over_the_line(keelboot, sign, start):
    board = Board("sealed-an386", "mps2-an386")
    secret = bytes(range(100, 132))
    machine = start(board, board.flash(sign(board, "1.0.0")), secret=secret).run()
    machine.settle()
    for version in "234":
        machine.place(sign(board, version))
        machine.command("reset")
        machine.command("confirm")
    machine.command("recover")
    with Port(machine) as port:
        keelboot("getlog", "-p", port, "device.log")
    machine.kill()

    Path("secret").write_bytes(secret)
    summary = keelboot("audit", "--secret", "secret", "--json", "log.json", "device.log").stdout
    assert "every entry is this device's" in summary
    keelboot("audit", "--board", board.file, "--secret", "secret", "--json", "dump.json",
             "flash.bin")
    over_the_line, in_flash = (json.loads(Path(name).read_text())["entries"]
                               for name in ("log.json", "dump.json"))
    assert over_the_line == in_flash and len(in_flash) > 9, "more than one reply holds"
