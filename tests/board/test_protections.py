"""What a board file claims is held to its locks, and a product inherits no waiver."""
import re
from pathlib import Path

import pytest

from edits import edited

ROOT = Path(__file__).resolve().parents[2]
CONFIGURE = ("configure", "--board", "board.ini", "out")
BOTH = "protects = bootloader-lock, state-lock"
NRF = "lock = kb_nrf52_write_protect"
DECRYPT = "[decrypt]\nmethod = x25519\nkey = device.pem\n"
KEY = "[key release]\nfile = key.pub.pem\npurpose = production\n"


@pytest.fixture
def product(keelboot, board):
    """Writes the sample with a production key, and these lines in place of its protections."""
    keelboot("getpub", "--key", "key.pem", "--encoding", "pem", "--output", "key.pub.pem")
    keelboot("keygen", "--type", "x25519", "--key", "device.pem")
    return lambda lines, *edits, extra="": board(BOTH, lines, *edits, extra=KEY + extra)


def test_every_lock_of_the_ports_has_a_row():
    declared = {name for header in (ROOT / "ports").glob("*/**/*.h")
                for names in re.findall(r"^kb_lock ([^;]+);", header.read_text(), re.M)
                for name in re.findall(r"\w+", names)}
    rows = re.findall(r'\{"(kb_\w+)"', (ROOT / "tool/board/locks.c").read_text())
    assert len(declared) > 5 and declared == set(rows)


@pytest.mark.parametrize("lines, edits, reason", [
    (f"lock = kb_cortex_m_write_protect\n{BOTH}", (), "no bootloader-lock, since kb_cortex_m"),
    (f"lock = kb_armv8m_write_protect\n{BOTH}", (), "privileged code can turn off"),
    (f"lock = kb_stm32l4_require_wrp\n{BOTH}", (), "readout protection level 2"),
    (f"lock = kb_stm32g0_require_frozen_wrp\n{BOTH}", (), "no state-lock"),
    ("lock = kb_stm32l4_require_frozen_wrp\nprotects = bootloader-lock, read-lock", (),
     "no read-lock"),
    (f"{NRF}\n{BOTH}, slot-lock", (), "no slot-lock"),
    (f"{NRF}\n{BOTH}", ("8K at 0x08008000", "8K at 0 in spi"), "not mapped"),
    (f"{NRF}\n{BOTH}, secret-lock\nsecret = 4K at 0x0800a000", (), "names no `hide`"),
    (f"{BOTH}, secret-lock\nsecret = 4K at 0x0800a000\nhide = kb_cortex_m_write_protect", (),
     "no secret-lock"),
    (f"{BOTH}, secret-lock\nsecret = 32 at 0x0800a000\nhide = my_hide", (), "whole sectors"),
])
def test_a_claim_that_the_locks_do_not_give_is_refused(keelboot, product, lines, edits, reason):
    product(lines, *edits)
    assert reason in keelboot.error(*CONFIGURE)


@pytest.mark.parametrize("lines", [
    f"{NRF}\n{BOTH}",
    f"lock = my_lock\n{BOTH}, slot-lock",
    "lock = kb_stm32l4_require_frozen_wrp\nprotects = bootloader-lock\n"
    "production-waives = state-lock",
    "waives = bootloader-lock\nproduction-waives = bootloader-lock, state-lock",
    f"{NRF}\n{BOTH}\nwaives = slot-lock",
])
def test_a_product_has_each_protection_or_waives_it_by_name(keelboot, product, lines):
    product(lines)
    keelboot(*CONFIGURE)
    keelboot(*CONFIGURE, "--production")


@pytest.mark.parametrize("lines, extra, reason", [
    ("waives = bootloader-lock, state-lock", "", "without bootloader-lock"),
    ("waives = state-lock\nproduction-waives = bootloader-lock", "", "without state-lock"),
    (BOTH, "", "names no `lock`"),
    (f"{NRF}\n{BOTH}", "otp = 32 at 0x0800a000\n", "a flash that updates erase"),
    (f"{NRF}\n{BOTH}\nproduction-waives = read-lock", DECRYPT, "can hide the decryption key"),
])
def test_what_serves_for_development_does_not_make_a_product(keelboot, product, lines, extra,
                                                             reason):
    product(lines, extra=extra)
    keelboot(*CONFIGURE)
    assert reason in keelboot.error(*CONFIGURE, "--production")


def test_a_counter_in_ordinary_flash_is_no_otp(keelboot, product):
    product(f"{NRF}\n{BOTH}", "counter = state", "counter = otp", "primary",
            "otp = 4K at 0x0800a000\nprimary")
    assert "a flash that updates erase" in keelboot.error(*CONFIGURE, "--production")


@pytest.mark.parametrize("name", [file.parent.name for file in
                                  sorted(ROOT.glob("ports/boards/*/board.ini"))])
def test_no_shipped_board_chooses_for_a_product(name):
    text = (ROOT / "ports/boards" / name / "board.ini").read_text()
    assert not re.search("^(production-waives|allow-rollback|allow-guessing)", text, re.M)


@pytest.mark.parametrize("lines, hide", [(f"{NRF}\n{BOTH}", "kb_nrf52_hide"),
                                         (f"hide = my_hide\n{BOTH}", "my_hide")])
def test_the_decryption_key_goes_into_the_last_sector_of_the_code(keelboot, product, lines, hide):
    product(lines, extra=DECRYPT)
    keelboot(*CONFIGURE)
    config = Path("out/config.c").read_text()
    assert f"kb_board_key_hiding = {{{hide}, 0x08007000, 0x1000}}" in config
    assert ".locked = {{0x08000000, 0x7000}" in config and ".secret = kb_hidden_key" in config
    assert "kb_hidden_key = 0x08007000;" in Path("out/link.ld").read_text()


def test_a_key_that_cannot_be_hidden_needs_a_waiver(keelboot, product):
    product(f"{NRF}\n{BOTH}", "code = 32K", "code = 30K", extra=DECRYPT)
    assert "rests on read-lock" in keelboot.error(*CONFIGURE)


G0 = "lock = kb_stm32g0_require_frozen_wrp\nhide = kb_stm32g0_hide\nprotects = bootloader-lock"
G0_WAIVERS = "\nproduction-waives = state-lock"


def test_a_g0_hides_its_first_page_and_checks_the_protection_of_the_rest(keelboot, product):
    product(G0 + G0_WAIVERS + "\nsecret = 4K at 0x0800a000", extra=DECRYPT)
    keelboot(*CONFIGURE, "--production")
    config = Path("out/config.c").read_text()
    assert "kb_board_key_hiding = {kb_stm32g0_hide, 0x08000000, 0x800}" in config
    assert ".locked = {{0x08000800, 0x7800}" in config and "kb_board_hiding = {NULL" in config


@pytest.mark.parametrize("lines, edits, extra, reason", [
    ("", (), "", "add [decrypt]"),
    ("\nvtor = no", (), DECRYPT, "only this bootloader's vectors"),
    ("", ("32K at 0x08000000", "28K at 0x08001000"), DECRYPT, "start `code` there"),
    (", secret-lock\nsecret = 4K at 0x0800a000", (), DECRYPT, "no secret-lock"),
])
def test_a_g0_is_not_asked_to_hide_what_it_cannot(keelboot, product, lines, edits, extra, reason):
    product(G0 + lines + G0_WAIVERS, *edits, extra=extra)
    assert reason in keelboot.error(*CONFIGURE)


@pytest.mark.parametrize("lines, extra, reason", [
    ("", "", "it needs [decrypt]"),
    ("\nsecret = 4K at 0x0800a000", DECRYPT, "no `secret`"),
    ("", DECRYPT, "move every area to 0x08088000 or later"),
])
def test_nothing_else_lies_behind_an_l476s_firewall(keelboot, product, lines, extra, reason):
    product(G0.replace("g0", "l4") + lines + G0_WAIVERS, extra=extra)
    assert reason in keelboot.error(*CONFIGURE)


L476_WITH_ROOM = ("0x0800c000", "0x0808c000", "480K at 0x08010000", "224K at 0x08090000",
                  "480K at 0x08088000", "224K at 0x080c8000")
WAIVERS = "production-waives = bootloader-lock, state-lock"


@pytest.fixture
def shipped(product):
    """Writes a shipped STM32 board that decrypts, with these lines in place of its waivers."""
    def write(name, lines, *edits):
        text = (ROOT / "ports/boards" / name / "board.ini").read_text() + KEY + DECRYPT
        edits += ("waives = bootloader-lock, state-lock", lines)
        text = edited(text, edits)
        Path("board.ini").write_text(text)
    return write


@pytest.mark.parametrize("name, edits, hiding", [
    ("nucleo-g071rb", (), "kb_stm32g0_hide, 0x08000000, 0x800"),
    ("nucleo-l476rg", L476_WITH_ROOM, "kb_stm32l4_hide, 0x0800b800, 0x800"),
])
def test_an_stm32_hides_its_key_unasked(keelboot, shipped, name, edits, hiding):
    shipped(name, WAIVERS, *edits)
    keelboot(*CONFIGURE, "--production")
    assert f"kb_board_key_hiding = {{{hiding}}}" in Path("out/config.c").read_text()

    shipped(name, f"{WAIVERS}, read-lock", *edits)
    assert "a product must let it" in keelboot.error(*CONFIGURE, "--production")
    shipped(name, f"{WAIVERS}\nhide = none", *edits)
    assert "rests on read-lock" in keelboot.error(*CONFIGURE)
    shipped(name, f"{WAIVERS}, read-lock\nhide = none", *edits)
    keelboot(*CONFIGURE, "--production")
    assert "kb_board_key_hiding = {NULL" in Path("out/config.c").read_text()


def test_an_l476_with_no_room_for_its_firewall_must_make_room_or_waive(keelboot, shipped):
    shipped("nucleo-l476rg", WAIVERS)
    assert "move every area to 0x0808c000 or later" in keelboot.error(*CONFIGURE)
    shipped("nucleo-l476rg", f"{WAIVERS}, read-lock")
    keelboot(*CONFIGURE, "--production")
