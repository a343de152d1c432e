"""Files of any size, in each format that is read."""
import base64
import hashlib
import hmac
import struct
from typing import Sequence, Union

Node = dict[str, Union[bytes, "Node"]]
FLASH = 0x60000000
PRIMARY = FLASH + (24 << 10)


def binary(size: int) -> bytes:
    return hashlib.shake_128(b"firmware").digest(size)


def code(size: int) -> bytes:
    """Words from a small vocabulary, some far more common than others, as in machine code."""
    words = [word for word, in struct.iter_unpack("4s", binary(4096))]
    choices = struct.iter_unpack("BB", binary(size // 2))
    return b"".join(words[one * other // 64] for one, other in choices)


def with_edits(content: bytes) -> bytes:
    """An insertion in each 4 KiB."""
    return b"".join(content[at:at + 4096] + at.to_bytes(4, "little")
                    for at in range(0, len(content), 4096))


def intel_hex(size: int, backwards: bool = False) -> bytes:
    return intel_hex_of(binary(size), 0, backwards)


def intel_hex_of(content: bytes, start: int, backwards: bool = False) -> bytes:
    def record(kind: int, address: int, data: bytes) -> str:
        body = struct.pack(">BHB", len(data), address & 0xffff, kind) + data
        return f":{body.hex()}{-sum(body) & 0xff:02x}\n"

    lines = [(record(4, 0, struct.pack(">H", at >> 16)) if backwards or at % 0x10000 == 0 else "")
             + record(0, at, content[at - start:at - start + 16])
             for at in range(start, start + len(content), 16)]
    return ("".join(lines[::-1] if backwards else lines) + record(1, 0, b"")).encode()


def srecord(size: int) -> bytes:
    def record(kind: int, address: int, data: bytes) -> str:
        body = struct.pack(">BI", len(data) + 5, address) + data
        return f"S{kind}{body.hex()}{~sum(body) & 0xff:02x}\n"

    content = binary(size)
    return "".join([*(record(3, at, content[at:at + 16]) for at in range(0, size, 16)),
                    record(7, 0, b"")]).encode()


def elf(sections: int, size: int, segments: int = 1) -> bytes:
    """Sections of `size` bytes each, shared evenly among the segments."""
    start, total = 52 + 32 * segments, sections * size
    share = total // segments
    header = b"\x7fELF\1\1\1" + struct.pack("<9xHHIIIIIHHHHHH", 2, 40, 1, 0, 52, start + total, 0,
                                            52, 32, segments, 40, sections + 1, 0)
    return b"".join([
        header,
        *(struct.pack("<8I", 1, start + at, at, at, share, share, 5, 1)
          for at in range(0, total, share)),
        binary(total), bytes(40),
        *(struct.pack("<10I", 0, 1, 6, at, start + at, size, 0, 0, 1, 0)
          for at in range(0, total, size))])


def with_tlvs(image: bytes, tlvs: Sequence[tuple[int, bytes]]) -> bytes:
    """A signed image with more unprotected TLVs."""
    header, protected, payload = struct.unpack_from("<HHI", image, 8)
    start = header + protected + payload
    records = image[start + 4:] + b"".join(struct.pack("<HH", kind, len(value)) + value
                                           for kind, value in tlvs)
    return image[:start + 2] + struct.pack("<H", 4 + len(records)) + records


def comments(lines: int) -> bytes:
    """What makes a board file long, as the largest board has only a few hundred settings."""
    return b"# a comment of about the usual length for a line\n" * lines


def product(size: int) -> str:
    """A board file whose slots have a few sectors more than firmware of that size needs."""
    slot = (size // 4096 + 4) * 4096
    return f"""[board]
core = m4
ram = 1M at 0x20000000
waives = bootloader-lock, state-lock
[bootloader]
code = 128K at 0
[flash]
driver = flash
address = {FLASH}
sectors = {6 + 2 * slot // 4096} x 4K
write-size = 8
[update]
state = 24K at {FLASH}
[audit]
size = 16K
[image]
primary = {slot} at {PRIMARY}
secondary = {slot} at {PRIMARY + slot}
"""


def fielded(size: int) -> str:
    """Likewise for devices that have MCUboot, with room for an installer's own programs."""
    slot = (size // 4096 + 12) * 4096
    return f"""[board]
core = m4
ram = 64K at 0x20000000
waives = bootloader-lock, state-lock
[bootloader]
code = 16K at 0
[flash]
driver = flash
address = 0
sectors = {8 + 2 * slot // 4096} x 4K
write-size = 4
[update]
state = 16K at 0x4000
[image]
primary = {slot} at 0x8000
secondary = {slot} at {0x8000 + slot}
[key release]
file = key.pem
[mcuboot]
code = 32K at 0
mode = swap-move
is-locked = none
"""


def cortex_m_code(address: int, size: int) -> bytes:
    return struct.pack("<II", 0x20001000, address + 9) + binary(size - 8)


def certificates(count: int) -> bytes:
    return b"".join(b"-----BEGIN CERTIFICATE-----\n" + base64.encodebytes(binary(1000 + i % 2))
                    + b"-----END CERTIFICATE-----\n" for i in range(count))


def audit_log(count: int) -> bytes:
    """As in docs/reference/audit-log.md, without a secret."""
    log, link = bytearray(), bytes(8)
    for sequence in range(count):
        body = struct.pack("<4sIIH", b"kba\1", sequence, 1 + sequence * 7919 % 100003, 3300)
        body = body.ljust(76, b"\0") + link
        body += hmac.digest(bytes(32), body, "sha256")[:16]
        link, check = body[84:92], 0x0161626b
        for word, in struct.iter_unpack("<I", body):
            check = (check ^ word) * 0x9e3779b1 & 0xffffffff
            check ^= check >> 15
        log += body + struct.pack("<I", check)
    return bytes(log)


def device_tree(root: Node) -> bytes:
    strings = bytearray()

    def padded(data: bytes) -> bytes:
        return data + bytes(-len(data) % 4)

    def flatten(name: str, value: Union[bytes, Node]) -> bytes:
        if isinstance(value, dict):
            inner = b"".join(flatten(*item) for item in value.items())
            return b"\0\0\0\1" + padded(name.encode() + b"\0") + inner + b"\0\0\0\2"
        strings.extend(name.encode() + b"\0")
        return struct.pack(">3I", 3, len(value), len(strings) - len(name) - 1) + padded(value)

    structure = flatten("", root) + b"\0\0\0\x09"
    end = 56 + len(structure)
    return struct.pack(">10I16x", 0xd00dfeed, end + len(strings), 56, end, 40, 17, 16, 0,
                       len(strings), len(structure)) + structure + strings


def zephyr_tree(nodes: int) -> bytes:
    """Half are devices, and half partitions of a second flash. Each has a label."""
    def partition(start: int, size: int) -> Node:
        return {"label": b"a partition\0", "reg": struct.pack(">II", start << 10, size << 10)}

    device: Node = {"compatible": b"vendor,device\0", "reg": bytes(8), "interrupts": bytes(8),
                    "status": b"okay\0"}
    devices: Node = {f"device{i}": device for i in range(nodes // 2)}
    table: Node = {"compatible": b"fixed-partitions\0"}
    ours: Node = {"boot": partition(0, 64), "slot0": partition(64, 256)}
    others: Node = {f"part{i}": partition(260 + 4 * i, 4) for i in range(nodes // 2)}
    others["slot1"] = partition(0, 260)
    flash: Node = {"compatible": b"soc-nv-flash\0", "erase-block-size": struct.pack(">I", 4096),
                   "write-block-size": struct.pack(">I", 4), "table": {**table, **ours}}
    nor: Node = {"compatible": b"jedec,spi-nor\0", "table": {**table, **others}}
    paths = {**{name: f"/soc/{name}" for name in devices},
             **{f"{name}_partition": f"/nor/table/{name}" for name in others},
             **{f"{name}_partition": f"/flash/table/{name}" for name in ours},
             "flash0": "/flash", "nor": "/nor"}
    return device_tree({"soc": devices, "flash": flash, "nor": nor,
                        "chosen": {"zephyr,flash": b"/flash\0"},
                        "__symbols__": {name: path.encode() + b"\0"
                                        for name, path in paths.items()}})


def kconfig(lines: int) -> str:
    """Both a bootloader's and an application's, after that many other symbols."""
    symbols = [*(f"AN_OPTION_OF_ANOTHER_SUBSYSTEM_{i}=y" for i in range(lines)),
               "CPU_CORTEX_M4=y", "SRAM_BASE_ADDRESS=0x20000000", "SRAM_SIZE=256",
               "FLASH_BASE_ADDRESS=0", "FLASH_SIZE=1024", 'KEELBOOT_STRATEGY="swap"',
               "BOOTLOADER_MCUBOOT=y", "ROM_START_OFFSET=0x200", "FLASH_LOAD_OFFSET=0x10000",
               "MCUBOOT_BOOTLOADER_MODE_SWAP_WITHOUT_SCRATCH=y"]
    return "".join(f"CONFIG_{symbol}\n" for symbol in symbols)


def fit(nodes: int) -> bytes:
    """With that many other images, other configurations and devices before the ones that count."""
    others: Node = {f"node-{i}": {"status": b"okay\0"} for i in range(nodes)}
    kernel: Node = {"data": struct.pack("<16xQ32x4s4x", 4096, b"ARM\x64"), "type": b"kernel\0",
                    "arch": b"arm64\0", "os": b"linux\0"}
    tree: Node = {"data": device_tree({**others, "chosen": {}}), "type": b"flat_dt\0"}
    chosen: Node = {"kernel": b"k\0", "fdt": b"f\0"}
    return device_tree({"images": {**others, "k": kernel, "f": tree},
                        "configurations": {"default": b"c\0", **others, "c": chosen}})
