import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from edits import edited

ROOT = Path(__file__).resolve().parents[2]
UNSANITIZED = os.environ.get("KEELBOOT", ROOT / "build/keelboot")
KEY_TYPES = {"old": "ed25519", "new": "ed25519", "root": "p256", "quantum": "mldsa44"}
LAYOUT = """\
[board]
core = m4
ram = 64K at 0x20000000
shared = 256 at 0x2000ff00
lock = my_lock
protects = bootloader-lock, state-lock, slot-lock

[bootloader]
code = 16K at 0x08000000

[flash main]
driver = main_flash
address = 0x08000000
sectors = 64 x 4K
write-size = 8

[flash fuses]
driver = fuses
address = 0x1fff7000
sectors = 1 x 512
write-size = 8

[update]
strategy = swap
state = 8K at 0x08004000

[image app]
primary = 32K at 0x08008000
secondary = 32K at 0x08010000
"""


@pytest.fixture(scope="session")
def key_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name, kind in KEY_TYPES.items():
        for words in (("keygen", "-t", kind), ("getpub", "-e", "pem", "-o", f"{name}.pub")):
            subprocess.run([UNSANITIZED, *words, "-k", f"{name}.pem"], cwd=folder,
                           check=True)
    return folder


class Product:
    """A board file, its keys, and one simulated device."""

    def __init__(self, keelboot):
        self.keelboot = keelboot
        self.options = ()

    def describe(self, *edits, extra="", **keys):
        """Writes board.ini: each old text replaced by the new, and a section for each key."""
        text = LAYOUT + extra + "".join(f"\n[key {name}]\nfile = {name}.pub\n{lines}\n"
                                        for name, lines in keys.items())
        text = edited(text, edits, 1)
        Path("board.ini").write_text(text)

    def firmware(self, version, size, *options):
        """Where an image could lie in several slots, its reset vector must be right for one."""
        text = Path("board.ini").read_text() if Path("board.ini").exists() else ""
        if "= direct" not in text and text.count("[image") < 2:
            return bytes([version]) * size
        slot = "secondary" if "secondary" in options else "primary"
        address = int(re.search(rf"{slot} = \w+ at (\w+)", text)[1], 0)
        return struct.pack("<II", 0x20001000, address + 0x209).ljust(size, bytes([version]))

    def sign_words(self, version, signers, *options, board=("--board", "board.ini")):
        Path("firmware").write_bytes(self.firmware(version, 3000, *options))
        return ("sign", *board, *(f"--key={name}.pem" for name in signers.split()),
                "--version", f"{version}.0.0", *options, "firmware", f"v{version}")

    def sign(self, *words, **options):
        return self.keelboot(*self.sign_words(*words, **options)).args[-1]

    def sign_unchecked(self, *words):
        """Without the board file, which would let the tool see what a device will refuse."""
        return self.sign(*words, board=("-H", 0x200, "--pad-header", "-S", 0))

    def sim(self, *words, **options):
        return self.keelboot("sim", "--board", "board.ini", "--flash", "device", *self.options,
                             *words, **options).stdout

    def boots(self, version):
        output = self.sim("boot")
        assert output.endswith(f"booted {version}.0.0\n"), output
        return output

    def start(self, image):
        self.sim("program", image)
        return self.boots(image[1:])

    def install(self, image, *options):
        self.sim(*options, "stage", image)
        self.boots(image[1:])
        self.sim("confirm")
        return self.boots(image[1:])

    def refusal(self, image, running):
        """Why an update is refused."""
        self.sim("stage", image)
        return self.boots(running).split(f"last update: {image[1:]}.0.0, refused: ")[1]

    def refusal_in_place(self, image):
        self.sim("program", image)
        return self.sim("boot", status=1)


@pytest.fixture
def product(keelboot, key_folder, tmp_path):
    """These tests start the tool hundreds of times, so most use the build without sanitizers."""
    shutil.copytree(key_folder, tmp_path, dirs_exist_ok=True)
    quick = type(keelboot)(tmp_path)
    quick.program = UNSANITIZED
    return Product(quick)
