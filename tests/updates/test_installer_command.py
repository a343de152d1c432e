"""`keelboot installer` and [mcuboot]. Builds are stand-ins that carry their stamps."""
import re
import struct
from pathlib import Path

import pytest

BOARD = """
[board]
core = m4
ram = 64K at 0x20000000
lock = kb_nrf52_write_protect
protects = bootloader-lock, state-lock
[bootloader]
code = 16K at 0
[flash]
driver = kb_nrf51_flash
address = 0
sectors = 64 x 4K
write-size = 4
[update]
strategy = swap
state = 8K at 0x4000
counter = state
rules = address, vectors
[image]
primary = 64K at 0x8000
secondary = 64K at 0x18000
[key release]
file = key.pem
[mcuboot]
code = 32K at 0
mode = swap-move
"""
BEHIND = (BOARD.replace("16K at 0\n", "16K at 0x8000\n").replace("0x4000", "0xc000")
          .replace("64K at 0x8000", "36K at 0xe000").replace("64K at 0x18000", "40K at 0x1d000")
          + "locked = yes\nprimary = 64K at 0x8000\nsecondary = 64K at 0x18000\n")


def code(address, size):
    return struct.pack("<II", 0x20001000, address + 9).ljust(size, b"\x5a")


@pytest.fixture
def prepare(keelboot):
    """Builds for a board, and returns the command's words."""
    def prepare(text=BOARD, app_key="key.pem", app_size=3000):
        Path("board.ini").write_text(text)
        Path("mcuboot.bin").write_bytes(code(0, 20000))
        words = ["installer", "--board=board.ini", "--key=key.pem", "--development", "out.bin",
                 "--mcuboot=mcuboot.bin", "--application=app.signed"]
        programs = [("bootloader", [], 9000), ("program", ["--stage=installer"], 5000)]
        for name, stage, size in programs + [("gate", ["--stage=gate"], 1000)] * (text != BEHIND):
            keelboot("configure", "--board=board.ini", *stage, "generated")
            stamp = Path("generated/config.c").read_text().split("kb_move_stamp[] =")[1]
            Path(name).write_bytes(code(0, size - 16) + bytes.fromhex(
                "".join(re.findall(r"0x(..)", stamp))))
            words.append(f"--{name}={name}")
        Path("app").write_bytes(code(0xe200 if text == BEHIND else 0x8200, app_size))
        keelboot("sign", "-k", app_key, "-v", "1.2.3", "-s", 7, "-H", 0x200, "--pad-header", "-S",
                 0, "app", "app.signed")
        return words

    keelboot("keygen", "--type", "ecdsa-p256", "--key", "key.pem")
    return prepare


def test_the_window_is_printed_and_must_be_accepted(prepare, keelboot):
    words = prepare()
    refusal = keelboot(*words, status=2)
    # 36 bytes of warrant, 1,000 of gate and 2,048 of keelboot; 85 ms, and 41 us for each word
    assert refusal.stdout == ("window: one erase of the 4K at 0x00000000, and 3,084 bytes written "
                              "there; 117 ms, as modelled\n")
    assert "--accept-window" in refusal.stderr and not Path("out.bin").exists()

    assert keelboot(*words, "--accept-window").stdout.startswith(refusal.stdout)
    assert "version 1.2.3+0" in keelboot("verify", "--key=key.pem", "out.bin").stdout
    assert struct.pack("<HHI", 0x50, 4, 7) in Path("out.bin").read_bytes()
    keelboot("sim", "--board=board.ini", "--flash=device", "program", "out.bin")
    assert "built for another address" in keelboot("sim", "--board=board.ini", "--flash=device",
                                                   "boot", status=1).stdout


def test_behind_a_locked_mcuboot_there_is_nothing_to_accept(prepare, keelboot):
    words = [word for word in prepare(BEHIND) if "mcuboot" not in word]
    assert "window: none" in keelboot(*words).stdout
    assert Path("out.bin").read_bytes().index(Path("app.signed").read_bytes()) == 0x1d000 - 0x18000
    assert "leave it out" in keelboot.error(*words, "--gate=program")
    assert "the installer is" in keelboot.error(*prepare(BEHIND, app_size=36000))


def test_an_application_that_keelboot_would_refuse_gets_no_installer(prepare, keelboot):
    keelboot("keygen", "--type", "ecdsa-p256", "--key", "other.pem")
    refusal = keelboot(*prepare(app_key="other.pem"), "--accept-window", status=1).stderr
    assert "app.signed: refused" in refusal and "not trusted" in refusal
    assert not Path("out.bin").exists()


@pytest.mark.parametrize("text", [BOARD, BEHIND], ids=["replacing", "behind"])
@pytest.mark.parametrize("mode", ["overwrite", "direct-xip", "ram-load", "single"])
def test_nothing_is_built_for_an_mcuboot_that_does_not_swap(keelboot, text, mode):
    Path("board.ini").write_text(text.replace("swap-move", mode))
    for stage in [], ["--stage=installer"]:
        assert "could strand" in keelboot.error("configure", "--board=board.ini", *stage, "out")
    assert not Path("out").exists()


def test_files_that_do_not_belong_are_named(prepare, keelboot):
    words = [*prepare(), "--accept-window"]
    keelboot("keygen", "--type", "mldsa44", "--key", "pq.pem")
    for option, message in (("--gate=program", "program: this is not the program for --gate"),
                            ("--bootloader=gate", "gate: this is not the program"),
                            ("--mcuboot=app", "app: this is no bootloader"),
                            ("--application=app", "no image header"),
                            ("--key=pq.pem", "MCUboot knows no such key")):
        assert message in keelboot.error(*words, option)
    for missing in "--gate", "--mcuboot":
        assert missing in keelboot.error(*(word for word in words if missing not in word))
    assert "development key" in keelboot.error(*(w for w in words if w != "--development"))
    assert "[mcuboot] is for devices in the field" in keelboot.error(
        "factory", "--development", "--board=board.ini", "--bootloader=bootloader",
        "--application=app.signed", "factory.hex")

    Path("board.ini").write_text(BOARD.replace("8K at 0x4000", "8K at 0x6000"))
    assert "build it again" in keelboot.error(*words)
    assert not Path("out.bin").exists()


@pytest.mark.parametrize("text, old, new, message", [
    (BOARD, "16K at 0\n", "12K at 0x1000\n", "must start where MCUboot does"),
    (BOARD, "16K at 0\n", "15K at 0\n", "whole sectors"),
    (BOARD, "64 x 4K", "256 x 1K", "a gate of 2K"),
    (BOARD, "32K at 0\n", "36K at 0\n", "ends before the slots"),
    (BOARD, "mode = swap-move", "", "lacks `mode`"),
    (BOARD, "mode = swap-move", "mode = swap-move\nprimary = 64K at 0x8000", "slots stay"),
    (BOARD, "strategy = swap", "strategy = direct", "use swap or overwrite"),
    (BOARD, "core = m4", "core = m0plus\nvtor = no", "move its vector table"),
    (BOARD, "core = m4", "core = m4\nsecret = 4K at 0x7000", "no factory has put a secret"),
    (BOARD, "[image]", "[decrypt]\nmethod = x25519\n[image]", "in the clear"),
    (BOARD, "kb_nrf52_write_protect", "kb_stm32l4_require_frozen_wrp", "would halt it"),
    (BOARD, "kb_nrf51_flash", "my_flash", "`is-locked` is needed"),
    (BEHIND, "primary = 64K at 0x8000", "", "`primary` is needed"),
    (BEHIND, "36K at 0xe000", "40K at 0xe000", "last sector of each of its slots"),
    (BEHIND, "8K at 0xc000", "8K at 0x4000", "MCUboot keeps its code"),
    (BEHIND, "40K at 0x1d000", "40K at 0x30000", "inside MCUboot's secondary slot"),
    (BEHIND, "core = m4", "core = m4\nspeed = kb_nrf52_speed", "has set the clocks"),
], ids=lambda value: value[-20:])
def test_a_board_that_cannot_be_moved_is_told_why(keelboot, text, old, new, message):
    keelboot("keygen", "--type", "ed25519", "--key", "key.pem")
    Path("board.ini").write_text(text.replace(old, new))
    assert message in keelboot.error("configure", "--board=board.ini", "--stage=installer", "out")
