"""A second, plain reading of Intel HEX, for the tests to compare the tool with."""
from pathlib import Path


def read_intel_hex(path):
    """A dictionary from address to byte."""
    memory, base = {}, 0
    for line in Path(path).read_text().splitlines():
        record = bytes.fromhex(line[1:])
        assert sum(record) & 0xff == 0
        offset, data = int.from_bytes(record[1:3], "big"), record[4:-1]
        if record[3] == 4:
            base = int.from_bytes(data, "big") << 16
        elif record[3] == 0:
            assert offset + len(data) <= 1 << 16
            memory.update(enumerate(data, base + offset))
    return memory
