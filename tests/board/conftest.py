import pytest

from edits import edited

SAMPLE = """\
[board]
core = m4
ram = 64K at 0x20000000
shared = 256 at 0x2000ff00
protects = bootloader-lock, state-lock

[bootloader]
code = 32K at 0x08000000

[flash inner]
driver = inner_flash
address = 0x08000000
sectors = 128 x 4K
write-size = 8

[flash spi]
driver = spi_flash
mapped = no
sectors = 16 x 4K, 15 x 64K
write-size = 1

[update]
strategy = swap
state = 8K at 0x08008000
counter = state

[image app]
primary = 64K at 0x08010000
secondary = 64K at 0x08020000
header-size = 0x200
"""


@pytest.fixture
def board(keelboot, tmp_path):
    """Writes board.ini: the sample, with each old text replaced by the new. key.pem is there."""
    keelboot("keygen", "--type", "ed25519", "--key", "key.pem")

    def write(*edits, extra=""):
        text = SAMPLE + extra
        text = edited(text, edits, 1)
        (tmp_path / "board.ini").write_text(text)
        return text
    return write
