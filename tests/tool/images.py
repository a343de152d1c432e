"""A second, plain reading of the formats, for the tests to compare the tool with."""
import random
import struct
from pathlib import Path

BASIC = "--version", "1.2.3", "--header-size", "0x20", "--pad-header", "--slot-size", "0x20000"
FIRMWARE = random.Random(1).randbytes(300)


class Image:
    def __init__(self, path):
        self.bytes = data = Path(path).read_bytes()
        (_, self.load_address, header_size, protected_size, payload_size,
         self.flags) = struct.unpack_from("<IIHHII", data)
        payload_end = header_size + payload_size
        self.payload = data[header_size:payload_end]
        self.signed = data[:payload_end + protected_size]
        self.protected = self._area(payload_end) if protected_size else []
        self.unprotected = self._area(len(self.signed))

    def _area(self, start):
        records = []
        at, end = start + 4, start + struct.unpack_from("<H", self.bytes, start + 2)[0]
        while at < end:
            kind, size = struct.unpack_from("<HH", self.bytes, at)
            records.append((kind, self.bytes[at + 4:at + 4 + size]))
            at += 4 + size
        return records


def hex_record(kind, offset, data):
    body = struct.pack(">BHB", len(data), offset, kind) + data
    return f":{body.hex().upper()}{-sum(body) & 0xff:02X}\n"


def intel_hex(*pieces):
    """The text for (address, bytes) pairs, in the order given."""
    text = ""
    for address, data in pieces:
        for at in range(0, len(data), 32):
            text += hex_record(4, 0, struct.pack(">H", (address + at) >> 16))
            text += hex_record(0, (address + at) & 0xffff, data[at:at + 32])
    return text + hex_record(1, 0, b"")
