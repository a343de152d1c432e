"""Each command that reads a file, with a way to make that file in any size."""
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from suite.system import ROOT

from . import inputs
from .running import execute

SIGN = "keelboot sign -k key.pem -v 1.0.0 -H 512 --pad-header -S 0"
PRODUCT = "-b board.ini -k key.pem"
FACTORY = f"keelboot factory {PRODUCT} --development --bootloader boot.bin -a old"
ZEPHYR = "--devicetree zephyr.dtb --kconfig .config"
MODELLED = ROOT / "ports/boards/nucleo-l476rg/board.ini"
FIRMWARE = 256 << 10


@dataclass
class Case:
    name: str
    usual: int
    unit: str
    make: Callable[[int], bytes]  # gives the file `in`, and may write others
    command: str
    bounded: bool = False  # its files stay small, so its memory is not compared with them


def signed(size: int, options: str = "") -> bytes:
    Path("app").write_bytes(inputs.binary(size))
    execute(f"{SIGN} {options} app signed")
    return Path("signed").read_bytes()


def with_tlvs(*kinds: int) -> Callable[[int], bytes]:
    return lambda count: inputs.with_tlvs(
        signed(1024), [(kinds[i % len(kinds)], i.to_bytes(4, "little")) for i in range(count)])


def update(size: int) -> bytes:
    """Also writes a board that it just fits, that board's bootloader, and an older image."""
    Path("board.ini").write_text(inputs.product(size))
    Path("app").write_bytes(inputs.cortex_m_code(inputs.PRIMARY + 0x200, size))
    execute(f"keelboot sign {PRODUCT} -v 1 app old")
    execute(f"keelboot sign {PRODUCT} -v 2 app signed")
    execute(f"keelboot configure {PRODUCT} boot")
    constants = re.findall(r"0x([0-9a-f]{2})\b", Path("boot/config.c").read_text())
    Path("boot.bin").write_bytes(struct.pack("<II", 0x20001000, 9)
                                 + bytes.fromhex("".join(constants)))
    return Path("signed").read_bytes()


def device(size: int) -> bytes:
    """With an update that waits for the next boot."""
    update(size)
    for action in "program old", "stage signed":
        execute(f"keelboot sim {PRODUCT} --flash new {action}")
    return Path("new").read_bytes()


def dump(size: int) -> bytes:
    """Of a device that has logged a boot, in Intel HEX."""
    device(size)
    execute(f"keelboot sim {PRODUCT} --flash new boot")
    return inputs.intel_hex_of(Path("new").read_bytes(), inputs.FLASH)


def program(size: int) -> bytes:
    update(1024)
    Path("link.map").write_text("libkeelboot_device.a(boot.c.obj)\n"
                                + " .text.a_function 0x00001000 0x40 boot.c.obj\n" * (size // 64))
    return inputs.binary(size)


def first_application(size: int) -> bytes:
    """Also writes an installer's other parts: stand-ins that carry their builds' stamps."""
    Path("board.ini").write_text(inputs.fielded(size))
    Path("mcuboot.bin").write_bytes(inputs.cortex_m_code(0, 20000))
    for name, stage, length in (("boot.bin", "", 9000), ("program.bin", "--stage installer", 5000),
                                ("gate.bin", "--stage gate", 1000)):
        execute(f"keelboot configure -b board.ini {stage} boot")
        stamp = Path("boot/config.c").read_text().split("kb_move_stamp[] =")[1]
        Path(name).write_bytes(inputs.cortex_m_code(0, length - 16)
                               + bytes.fromhex("".join(re.findall(r"0x(..)", stamp))))
    Path("app").write_bytes(inputs.cortex_m_code(0x8200, size))
    execute(f"keelboot sign {PRODUCT} -v 1 app signed")
    return Path("signed").read_bytes()


def edited(size: int) -> bytes:
    """Also writes the file before the edits."""
    Path("old").write_bytes(inputs.code(size))
    return inputs.with_edits(inputs.code(size))


def patch(size: int) -> bytes:
    Path("edited").write_bytes(edited(size))
    execute("keelboot diff old edited made")
    return Path("made").read_bytes()


def compressed(size: int) -> bytes:
    Path("app").write_bytes(inputs.code(size))
    execute(f"{SIGN} --compression lzma2 app signed")
    return Path("signed").read_bytes()


def zephyr_build(nodes: int, symbols: int) -> bytes:
    """Also writes the board file that follows from it."""
    Path("zephyr.dtb").write_bytes(inputs.zephyr_tree(nodes))
    Path(".config").write_text(inputs.kconfig(symbols))
    Path("board.ini").unlink(missing_ok=True)
    execute(f"keelboot derive {ZEPHYR} board.ini")
    return b""


def long_board(lines: int) -> bytes:
    return inputs.comments(lines) + inputs.product(4096).encode()


def bundle(count: int, key: str = "key.pem") -> bytes:
    return Path(key).read_bytes() + inputs.certificates(count)


def of_firmware(name: str, make: Callable[[int], bytes], command: str) -> Case:
    return Case(name, FIRMWARE, "bytes", make, command)


def of_board(command: str) -> Case:
    return Case(command.split()[0], 1024, "lines", long_board, f"keelboot {command} -b in")


def of_tlvs(name: str, kinds: tuple[int, ...], command: str) -> Case:
    return Case(name, 768, "TLVs", with_tlvs(*kinds), f"keelboot {command} in", bounded=True)


def of_zephyr(command: str) -> list[Case]:
    name, line = command.split()[0], f"keelboot {command} {ZEPHYR}"
    return [Case(f"{name}-tree", 1024, "nodes", lambda count: zephyr_build(count, 0), line),
            Case(f"{name}-kconfig", 2048, "lines", lambda count: zephyr_build(0, count), line)]


def of_keys(command: str) -> Case:
    return Case(command.split()[0], 64, "certificates", bundle, f"keelboot {command} -k in")


CASES = [
    of_firmware("sign-bin", inputs.binary, f"{SIGN} in out.bin"),
    of_firmware("sign-to-hex", inputs.binary, f"{SIGN} --hex-addr 0 in out.hex"),
    of_firmware("sign-hex", inputs.intel_hex, f"{SIGN} in out.bin"),
    of_firmware("sign-hex-to-hex", inputs.intel_hex, f"{SIGN} --hex-addr 0 in out.hex"),
    of_firmware("sign-hex-backwards", lambda size: inputs.intel_hex(size, True),
                f"{SIGN} in out.bin"),
    of_firmware("sign-srecord", inputs.srecord, f"{SIGN} in out.bin"),
    Case("sign-elf", 1024, "sections", lambda count: inputs.elf(count, 256), f"{SIGN} in out.bin"),
    of_firmware("sign-encrypted", inputs.binary,
                f"{SIGN} --encrypt device.pem --list-ciphertext in out.bin"),
    of_firmware("sign-hybrid-parts", inputs.binary, f"{SIGN} -k mldsa.pem --parts 64 in out.bin"),
    of_firmware("verify", signed, "keelboot verify -k key.pem in"),
    of_firmware("verify-encrypted",
                lambda size: signed(size, "--encrypt device.pem --list-ciphertext"),
                "keelboot verify -k key.pem --decrypt-key device.pem in"),
    of_firmware("sign-compressed", inputs.code, f"{SIGN} --compression lzma2 in out.bin"),
    Case("verify-compressed", FIRMWARE, "bytes", compressed, "keelboot verify -k key.pem in"),
    of_firmware("diff", edited, "keelboot diff old in out.patch"),
    Case("diff-small", 64 << 10, "bytes", edited, "keelboot diff old in out.patch"),
    Case("diff-from-nothing", 64 << 10, "bytes", inputs.code,
         "keelboot diff /dev/null in out.patch"),
    of_firmware("patch", patch, "keelboot patch old in out.bin"),
    of_firmware("info", signed, "keelboot info in"),
    of_firmware("upload", signed, "keelboot upload -p PORT in"),
    of_firmware("sim-program", update, f"keelboot sim {PRODUCT} --flash new program in"),
    of_firmware("sim-swap", device, f"keelboot sim {PRODUCT} --flash in boot"),
    of_firmware("factory", update, f"{FACTORY} out.hex"),
    of_firmware("factory-staged", update, f"{FACTORY} --staged in out.hex"),
    of_firmware("installer", first_application,
                f"keelboot installer {PRODUCT} --development --accept-window --mcuboot mcuboot.bin "
                "--bootloader boot.bin --program program.bin --gate gate.bin -a in out.bin"),
    of_firmware("keycheck", update, f"keelboot keycheck {PRODUCT} --signed in"),
    of_firmware("sbom", program, f"keelboot sbom {PRODUCT} --map link.map in out.json"),
    of_firmware("audit-dump", dump, "keelboot audit -b board.ini in"),
    Case("audit-list", 2048, "entries", inputs.audit_log, "keelboot audit in"),
    Case("audit-exports", 256, "entries", inputs.audit_log,
         "keelboot audit --csv csv --json json in"),
    of_tlvs("verify-tlvs", (0x01, 0x24), "verify -k key.pem"),
    of_tlvs("info-tlvs", (0x01,), "info --json"),
    of_tlvs("info-digests", (0x10, 0x11, 0x12), "info"),
    of_tlvs("info-signers", (0x01, 0x24), "info"),
    of_board("configure -k key.pem generated"),
    of_board("layout"),
    of_board("overlay out.overlay"),
    of_board("export library"),
    Case("estimate", 1024, "lines", lambda lines: inputs.comments(lines) + MODELLED.read_bytes(),
         "keelboot estimate --image-size 4K -b in"),
    of_board("torture --lives 1"),
    Case("torture-slots", FIRMWARE, "bytes", update, "keelboot torture -b board.ini --lives 4",
         bounded=True),
    *of_zephyr("derive new"),
    *of_zephyr("crosscheck -b board.ini"),
    Case("getpriv", 64, "certificates", lambda count: bundle(count, "device.pem"),
         "keelboot getpriv -k in"),
    of_keys("getpub"),
    of_keys("getpubhash"),
    of_keys("keyinfo"),
    of_keys("prepare --raw out.bin"),
    Case("fit", 1024, "nodes", inputs.fit, "plan-fit in"),
]
