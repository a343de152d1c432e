"""keelboot in U-Boot's place on AArch64 virt, with a stand-in for the kernel.

scripts/boot-linux boots a real one.
"""
import os
import random
import re
import struct
import subprocess
from pathlib import Path

import pytest

from edits import edited
from machine import ROOT, Example, Machine

BOARD = Example("linux", "virt-a64")
KEY = ROOT / "build/keys/development-mldsa87.pem"
PROGRAMS = ROOT / "build/qemu/aarch64"
KERNEL, TREE = 0x40400000, 0x40800000  # the stand-in takes 3 MiB
RAMDISK = random.Random(1).randbytes(5001)
MMU_AND_CACHES = 0x1005
OUTCOME = "stand-in: running|keelboot: halted"
SOURCE = """/dts-v1/;
/memreserve/ 0x1000 0x2000;
/ { model = "test"; chosen { bootargs = "old"; linux,initrd-start = <1>; stdout-path = "/u"; }; };
"""


class ArmVirt(Machine):
    def _virt(self, bootloader):
        os.truncate(self.flash_file, 64 << 20)
        return ["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a53", "-m", "256",
                "-bios", bootloader.with_suffix(".bin"),
                "-drive", f"if=pflash,unit=1,format=raw,cache=unsafe,file={self.flash_file}"]

    def registers(self):
        """x0 to x30, and PSTATE."""
        values = struct.unpack_from("<33QI", bytes.fromhex(self._ask("g")))
        return values[:31], values[33]

    def stack_pointer(self):
        return struct.unpack_from("<32Q", bytes.fromhex(self._ask("g")))[31]

    def system_control(self, level):
        self._ask("qXfer:features:read:target.xml:0,800")
        text = ""
        while more := self._ask(f"qXfer:features:read:system-registers.xml:{len(text):x},800")[1:]:
            text += more
            if found := re.search(rf'"SCTLR{"_EL2" * (level == 2)}"[^>]*regnum="(\d+)"', text):
                return int.from_bytes(bytes.fromhex(self._ask(f"p{int(found[1]):x}")), "little")
        raise AssertionError("QEMU does not show SCTLR")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture
def make_fit(keelboot):
    """The example's FIT, with each old text of its source replaced by the new."""
    Path("Image").write_bytes((PROGRAMS / "Image").read_bytes())
    Path("initramfs").write_bytes(RAMDISK)
    run("dtc", "-o", "board.dtb", input=SOURCE.encode())

    def make_fit(*edits, options=()):
        text = (ROOT / "examples/linux/linux.its").read_text()
        text = edited(text, edits)
        Path("linux.its").write_text(text)
        run("mkimage", *options, "-f", "linux.its", "linux.itb")
        return "linux.itb"
    return make_fit


@pytest.fixture
def signed(sign, make_fit):
    def signed(*edits, options=(), sha=256):
        fit = make_fit(*edits, options=options)
        return sign(BOARD, "1.0.0", "--sha", sha, key=KEY, program=fit)
    return signed


@pytest.fixture
def power_on(start, tmp_path):
    def power_on(primary, *options, secondary=None, **more):
        images = {("linux", "primary"): primary}
        if secondary:
            images["linux", "secondary"] = secondary
        BOARD.program(tmp_path / "flash.bin", images)
        return start(BOARD, kind=ArmVirt, options=options, **more)
    return power_on


def at_level(level):
    return ["-M", f"virtualization={'on' if level == 2 else 'off'}"]


def tree_at(machine, address):
    size = int.from_bytes(machine.read_memory(range(address + 4, address + 8)), "big")
    content = machine.read_memory(range(address, address + size))
    return run("dtc", "-I", "dtb", "-O", "dts", input=content).decode()


def ramdisk_of(tree):
    return range(*(int(re.search(rf"initrd-{end} = <0x00 (\w+)>", tree)[1], 16)
                   for end in ("start", "end")))


def test_no_return_address_is_taken_from_the_stack(signed, power_on):
    """Each word of the stack that repeats one of the shadow stack is made to lead to the slot."""
    machine = power_on(signed())
    machine.run_until(BOARD.symbol("kb_compare"))
    shadow = machine.read_memory(range(BOARD.symbol("kb_bss_end"), machine.registers()[0][18]))
    addresses = {shadow[at:at + 8] for at in range(0, len(shadow), 8)}
    stack = range(machine.stack_pointer(), BOARD.symbol("kb_stack_top"))
    content = machine.read_memory(stack)
    places = [at for at in range(0, len(content), 8) if content[at:at + 8] in addresses]
    assert len(places) >= len(addresses) > 2
    for at in places:
        machine.write_memory(stack.start + at, (64 << 20).to_bytes(8, "little"))
    assert "stand-in: running" in machine.run().expect(OUTCOME)


@pytest.mark.parametrize("level", [1, 2])
def test_the_kernel_is_entered_by_the_boot_protocol(signed, power_on, level):
    machine = power_on(signed(), *at_level(level))
    machine.run_until(KERNEL)
    registers, state = machine.registers()
    assert registers == (TREE, 0, 0, 0, KERNEL) + (0,) * 26
    assert state >> 6 & 0xf == 0xf and state >> 2 & 3 == level
    assert machine.system_control(level) & MMU_AND_CACHES == 0
    assert not any(machine.read_memory(BOARD.range("bootloader", "ram")))

    tree = tree_at(machine, TREE)
    reserved = re.findall(r"/memreserve/\s+0x0*(\w+) 0x0*(\w+);", tree)
    assert reserved == [("40010000", "1000"), ("1000", "2000")]
    assert re.findall('bootargs = "(.*)"', tree) == ["console=ttyAMA0 earlycon panic=-1"]
    assert 'stdout-path = "/u"' in tree and tree.count("initrd-start") == 1
    assert machine.read_memory(ramdisk_of(tree)) == RAMDISK
    assert "stand-in: running" in machine.run().expect(OUTCOME)


def test_external_data_is_loaded_where_the_fit_says(signed, power_on):
    machine = power_on(signed('type = "ramdisk";', 'type = "ramdisk"; load = <0x44000001>;',
                              'type = "flat_dt";', 'type = "flat_dt"; load = <0x43000008>;',
                              options=["-E", "-B", "0x1000"], sha=512))
    assert "stand-in: running" in machine.run().expect(OUTCOME)
    machine.interrupt()
    ramdisk = ramdisk_of(tree_at(machine, 0x43000008))
    assert ramdisk.start == 0x44000001 and machine.read_memory(ramdisk) == RAMDISK


@pytest.mark.parametrize("sha, cpu, level, opcode", [(256, "cortex-a53", 1, 0x5e004000),
                                                     (512, "max", 2, 0xce608000)])
def test_hashing_has_caches_and_sha_instructions(signed, power_on, sha, cpu, level, opcode):
    code = (BOARD.folder / "bootloader.bin").read_bytes()
    first = next(at for at in range(BOARD.symbol(f"kb_sha{sha}_blocks"), len(code), 4)
                 if struct.unpack_from("<I", code, at)[0] & 0xffe0fc00 == opcode)
    machine = power_on(signed(sha=sha), "-cpu", cpu, *at_level(level))
    machine.run_until(first)
    assert machine.system_control(level) & MMU_AND_CACHES == MMU_AND_CACHES
    assert "stand-in: running" in machine.run().expect(OUTCOME)


@pytest.mark.parametrize("cpu, level", [("cortex-a53", 1), ("max", 2)])
def test_the_kernels_agree_with_their_twins(power_on, cpu, level):
    """The second line comes after a reset."""
    machine = power_on(b"", "-cpu", cpu, *at_level(level), bootloader=PROGRAMS / "twins.elf").run()
    for _ in range(2):
        assert machine.expect("sha256") == "sha256 96, sha512 96, memory 3200\n"


def test_a_changed_fit_is_never_parsed(signed, power_on, tmp_path):
    def outcome(image):
        machine = power_on(image, "-d", "in_asm", "-D", "trace", "-dfilter", f"{parser:#x}+4")
        output = machine.run().expect(OUTCOME)
        machine.interrupt()
        machine.kill()
        return output, f"{parser:08x}" in (tmp_path / "trace").read_text()

    parser, image = BOARD.symbol("kb_fdt_next"), bytearray(signed())
    output, parsed = outcome(image)
    assert "stand-in: running" in output and parsed

    image[image.index(b"panic")] ^= 1
    output, parsed = outcome(image)
    assert "halted: the contents do not match" in output and not parsed


def test_an_update_is_tried_unless_its_fit_cannot_start(keelboot, make_fit, signed, power_on):
    def outcome(*edits):
        """Without --board, the tool does not look at the payload."""
        keelboot("sign", "--key", KEY, "--version", "2.0.0", "--security-counter", 1, "--pad",
                 "--header-size", 0x1000, "--pad-header", "--slot-size", 0x10000, "--load-addr",
                 BOARD.range("image linux", "window").start, make_fit(*edits), "update.bin")
        machine = power_on(signed(), secondary=Path("update.bin").read_bytes())
        output = machine.run().expect(OUTCOME)
        machine.kill()
        return output

    assert re.search(r"run 2.0.0 .*accepted.*\nstand-in", outcome())
    output = outcome("0x40400000", "0x40000000")
    assert re.search("install 2.0.0 .*refused: a part of the FIT does not load inside", output)
    assert "run 2.0.0" not in output and "stand-in: running" in output


def test_el3_is_refused(power_on):
    machine = power_on(b"", "-M", "secure=on", "-smp", "2").run()
    assert "halted: Linux cannot start at EL3" in machine.expect(OUTCOME)


@pytest.mark.parametrize("old, new, message", [
    ("0x40400000", "0x4e000000", "does not load inside the free RAM; leave `load` out"),
    ("0x40400000", "0x40480000", "breaks the arm64 boot protocol; give the kernel"),
    ('"none"', '"gzip"', "is compressed; unpack it"),
    ('"Image"', '"initramfs"', "not a little-endian arm64 Linux Image"),
])
def test_the_tool_signs_no_fit_that_the_board_would_refuse(keelboot, make_fit, old, new, message):
    assert message in keelboot.error("sign", "--board", BOARD.file, "--key", KEY, "--version", "1",
                                     "--security-counter", 1, make_fit(old, new), "out.bin")
    assert not Path("out.bin").exists()


@pytest.mark.parametrize("seed", ["kaslr-seed", "rng-seed"])
def test_the_tool_signs_no_tree_with_a_seed(keelboot, make_fit, seed):
    run("dtc", "-o", "board.dtb", input=SOURCE.replace("stdout-path", seed).encode())
    assert f"/chosen {seed}" in keelboot.error(
        "sign", "--board", BOARD.file, "--key", KEY, "--version", "1", "--security-counter", 1,
        make_fit(), "out.bin")


def test_factory_takes_no_such_fit_from_another_signer(keelboot, make_fit):
    keelboot("sign", "--key", KEY, "--version", 1, "--header-size", 0x1000, "--pad-header",
             "--slot-size", 0, make_fit('"none"', '"gzip"'), "out.bin")
    assert "is compressed" in keelboot.error(
        "factory", "--board", BOARD.file, "--development", "--key", KEY, "--bootloader",
        BOARD.folder / "bootloader.bin", "--application", "out.bin", "out.hex")


@pytest.mark.parametrize("options", [["-E"], ["-E", "-p", "0x2000"], []])
def test_the_tool_takes_what_mkimage_makes_by_itself(make_fit, sign, options):
    run("mkimage", *options, "-f", "auto", "-A", "arm64", "-O", "linux", "-T", "kernel",
        "-C", "none", "-a", "40400000", "-e", "40400000",
        "-d", "Image", "-b", "board.dtb", "-i", "initramfs", "fit")
    assert Path("fit").read_bytes() in sign(BOARD, "1.0.0", key=KEY, program="fit")


@pytest.mark.parametrize("edits, message", [
    ({"= ram-load": "= direct", "window =": "# "}, "make this ram-load"),
    ({"256M at": "255M at"}, "blocks of 2M; round"),
    ({"32M at 0x4e000000": "32M at 0x4f000000"}, "window: an a64 core caches only"),
    ({"ram = 64K": "# "}, "`ram` is needed on an a64 core"),
    ({"256K at 0\n": "256K at 0x04000000\n", "512K at 0x04000000": "512K at 0x06000000",
      "32512K": "16M", "0x06040000": "0x07000000"}, "one of them reaches the area at 0x04080000"),
    ({"log = yes": "tcm = 4K at 0x50000000"}, "an a64 core has no use for this"),
])
def test_configure_refuses_what_the_port_cannot_do(keelboot, edits, message):
    text = BOARD.file.read_text()
    for old, new in edits.items():
        text = text.replace(old, new)
    Path("board.ini").write_text(text)
    assert message in keelboot.error("configure", "--board", "board.ini", "--key", KEY, "out")
