"""The [recovery] section of a board file."""
from pathlib import Path

import pytest

CONFIGURE = ("configure", "--board", "board.ini", "--key", "key.pem", "out")
NO_SHARED = ("shared = 256 at 0x2000ff00\n", "")


@pytest.mark.parametrize("lines, edits, expected", [
    ("", (), ".pin = NULL, .on_request = true, .on_failure = true, .permanent = false"),
    ("", NO_SHARED, ".on_request = false, .on_failure = true"),
    ("pin = jumper\nenter = pin", (), ".pin = jumper, .on_request = false, .on_failure = false"),
    ("permanent = yes", (), ".permanent = true"),
    ("buffer = 2K", (), "frame[2048]"),
    ("[audit]\nsize = 12K", ("state = 8K", "state = 20K"), "kb_recovery_read_audit"),
])
def test_the_keys_reach_the_bootloader(keelboot, board, lines, edits, expected):
    board(*edits, extra=f"[recovery]\nstream = uart\n{lines}\n")
    keelboot(*CONFIGURE)
    config = Path("out/config.c").read_text()
    assert expected in config and ".recovery = &uart" in config
    assert ("read_audit" in config) == ("[audit]" in lines)


@pytest.mark.parametrize("lines, edits, message", [
    ("pin = jumper", (), "`stream` is needed"),
    ("stream = uart\nenter = none", (), "no way in"),
    ("stream = uart\nenter = pin", (), "`pin` is needed"),
    ("stream = uart\nenter = failure\npin = jumper", (), "nothing reads the pin"),
    ("stream = uart\nenter = request", NO_SHARED, "`shared` is needed"),
    ("stream = uart\nbuffer = 319", (), "make it 320 or more"),
    ("stream = uart\npermanent = yes", ("= swap", "= overwrite"), "has no trial"),
])
def test_a_mistake_is_explained(keelboot, board, lines, edits, message):
    board(*edits, extra=f"[recovery]\n{lines}\n")
    assert message in keelboot.error(*CONFIGURE)
