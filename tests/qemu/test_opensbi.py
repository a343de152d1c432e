"""Debian's OpenSBI and U-Boot, as two verified images on RISC-V virt."""
import re
from pathlib import Path

import pytest

from machine import Example

BOARD = Example("opensbi", "virt-rv64")
PROGRAMS = {"opensbi": Path("/usr/lib/riscv64-linux-gnu/opensbi/generic/fw_jump.bin"),
            "u-boot": Path("/usr/lib/u-boot/qemu-riscv64_smode/u-boot.bin")}

pytestmark = pytest.mark.skipif(not all(path.exists() for path in PROGRAMS.values()),
                                reason="Debian's opensbi and u-boot-qemu are not installed")


@pytest.fixture
def images(sign):
    return {(name, "primary"): bytearray(sign(BOARD, "1.0.0", "--image", name, program=path))
            for name, path in PROGRAMS.items()}


@pytest.fixture
def power_on(images, start):
    def power_on(harts):
        BOARD.program("flash.bin", images)
        return start(BOARD, options=["-smp", str(harts)])
    return power_on


@pytest.mark.parametrize("harts", [1, 14])
def test_u_boot_prints_its_banner(power_on, harts):
    machine = power_on(harts).run()
    output = machine.expect(r"U-Boot 20\d\d|keelboot: halted")
    assert re.search(r"0x800ff000: accepted.*0x801ff000: accepted.*OpenSBI v\d.*"
                     rf"HART Count +: {harts}\n.*U-Boot 20", output, re.S)


def test_every_hart_hashes(power_on):
    """Each in turn runs alone until it has taken a part, so that none can take them all."""
    harts = 14
    machine = power_on(harts)
    hashing = BOARD.symbol("kb_part_step")
    for hart in range(harts):
        machine.run_alone_until(hart, hashing)
    assert "U-Boot 20" in machine.run().expect(r"U-Boot 20\d\d|keelboot: halted")


@pytest.mark.parametrize("name", PROGRAMS)
def test_neither_starts_if_one_is_changed(images, power_on, name):
    images[name, "primary"][0x10000] ^= 1
    machine = power_on(4).run()
    assert "halted: a part does not match" in machine.expect("OpenSBI|keelboot: halted")


def test_they_cannot_change_places(images, power_on):
    images["u-boot", "primary"] = images["opensbi", "primary"]
    machine = power_on(1).run()
    assert "halted: the image does not load inside" in machine.expect("OpenSBI|keelboot: halted")
