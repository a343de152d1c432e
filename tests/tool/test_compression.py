"""Compressed images: as the tool makes them, and as a simulated device takes or refuses them."""
import hashlib
import lzma
import random
import struct
from pathlib import Path

import pytest

from images import Image

PRIMARY, HEADER = 0x2000, 0x200
BOARD = """
[board]
core = m4
[flash]
address = 0
sectors = 32 x 4K
write-size = 8
[update]
strategy = overwrite
state = 8K at 0
decompress = yes
[image]
primary = 32K at 0x2000
secondary = 16K at 0xa000
"""
FILTER = {"id": lzma.FILTER_LZMA2, "dict_size": 128 << 10}


def firmware(size, home=PRIMARY):
    """With a reset vector, and calls for the filter to change."""
    luck = random.Random(size)
    words = [luck.randbytes(2) for _ in range(9)] + [b"\x01\xf0\x02\xf8"]
    code = b"".join(luck.choices(words, weights=[9] * 9 + [1], k=size))
    return (struct.pack("<II", 0x20001000, home + HEADER + 9) + code)[:size]


class Device:
    """Runs version 1."""

    def __init__(self, keelboot, key, openssl):
        self.keelboot, self.key, self.openssl = keelboot, key("ed25519"), openssl
        self.options = []
        Path("board.ini").write_text(BOARD)
        self.sign(3001, "-v", "1")
        self.sim("program", "out.bin")

    def sign(self, size, *options, home=PRIMARY):
        Path("app").write_bytes(firmware(size, home))
        self.keelboot("sign", "-k", self.key, "-H", HEADER, "--pad-header", "-S", 0, "-v", "2",
                      *options, "app", "out.bin")
        return Image("out.bin")

    def compress(self, size, *options, **choices):
        return self.sign(size, "--compression", "lzma2armthumb", *options, **choices)

    def sim(self, *words, **options):
        return self.keelboot("sim", "-b", "board.ini", "-k", self.key, "-f", "device",
                             *self.options, *words, **options).stdout

    def update(self):
        self.sim("stage", "out.bin")
        return self.sim("boot")

    def primary(self):
        return Path("device").read_bytes()[PRIMARY:PRIMARY + (32 << 10)]

    def refuses(self, reason):
        before, said = self.primary(), self.update()
        assert f"refused: {reason}" in said and said.endswith("booted 1.0.0\n"), said
        assert self.primary() == before

    def sign_again(self, image):
        """After a change to its parts, as a signer with a fault would."""
        def area(magic, records):
            body = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in records)
            return struct.pack("<HH", magic, 4 + len(body)) + body

        protected = area(0x6908, image.protected)
        signed = (image.bytes[:10] + struct.pack("<HII", len(protected), len(image.payload),
                                                 image.flags)
                  + image.bytes[20:HEADER] + image.payload + protected)
        digest = hashlib.sha256(signed).digest()
        Path("digest").write_bytes(digest)
        signature = self.openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.key, "-in", "digest")
        records = dict(image.unprotected) | {0x10: digest, 0x24: signature}
        Path("out.bin").write_bytes(signed + area(0x6907, records.items()))


@pytest.fixture
def device(keelboot, key, openssl):
    return Device(keelboot, key, openssl)


@pytest.mark.parametrize("kind, flags, filters", [
    ("lzma2", 0x400, [FILTER]), ("lzma2armthumb", 0xc00, [{"id": lzma.FILTER_ARMTHUMB}, FILTER])])
def test_the_format_is_imgtools(device, kind, flags, filters):
    options = "-s", 3, "--vid", "example.com"
    plain, image = device.sign(9001, *options), device.sign(9001, *options, "--compression", kind)
    assert image.flags == flags and image.payload[:2] == b"\x0a\x66"
    assert lzma.decompress(image.payload[2:], lzma.FORMAT_RAW, filters=filters) == plain.payload
    assert image.protected == [plain.protected[0], (0x70, struct.pack("<I", 9001)),
                               (0x71, plain.unprotected[0][1]), (0x72, plain.unprotected[2][1]),
                               plain.protected[1]]
    assert "decompressed: accepted" in device.keelboot("verify", "-k", device.key, "out.bin").stdout


@pytest.mark.parametrize("options", [[], ["-s", 3, "--custom-tlv", "0xa0", "x"], ["--pure"]])
def test_the_device_installs_what_would_have_been_signed_without_it(device, options):
    Path("board.ini").write_text(BOARD + "[verify]\nhash = sha256, pure\n")
    plain = device.sign(30001, *options)
    device.compress(30001, *options)
    assert device.update().endswith("booted 2.0.0\n")
    assert device.primary().startswith(plain.bytes)


@pytest.mark.parametrize("method, name", [("x25519", "x25519"), ("rsa-oaep", "rsa2048")])
def test_it_is_decrypted_first(device, key, method, name):
    Path("board.ini").write_text(BOARD + f"[decrypt]\nmethod = {method}\n")
    device.options = "--decrypt-key", key(name)
    image = device.compress(20001, "-E", key(name, public=True))
    assert 0 <= len(image.payload) - struct.unpack("<I", dict(image.protected)[0x73])[0] < 16
    device.keelboot("verify", "-k", device.key, *device.options, "out.bin")
    assert device.update().endswith("booted 2.0.0\n")
    assert device.primary()[HEADER:].startswith(firmware(20001))


def test_the_limit_is_the_primary_slots(device):
    most = (32 << 10) - 40 - HEADER - 144
    device.compress(most + 1)
    device.refuses("once decompressed, the image would not fit in the primary slot")
    words = "sign", "-k", device.key, "-b", "board.ini", "-v", 2, "--compression", "lzma2", "app"
    assert "1 over the limit" in device.keelboot.error(*words, "out.bin")
    Path("app").write_bytes(firmware(most))
    device.keelboot(*words, "out.bin")
    assert device.update().endswith("booted 2.0.0\n")


def test_nothing_is_erased_for_an_image_that_would_not_run(device, key):
    def changed(**parts):
        image = device.compress(9001)
        for name, change in parts.items():
            setattr(image, name, change(getattr(image, name)))
        device.sign_again(image)

    damaged = bytearray(device.compress(9001).bytes)
    damaged[HEADER + 900] ^= 1
    Path("out.bin").write_bytes(damaged)
    device.refuses("the contents do not match the digest")
    device.compress(9001, home=0x40000)
    device.refuses("the image is built for another address")
    changed(flags=lambda flags: 0x200)
    device.refuses("the image is compressed by another method than LZMA2")
    changed(payload=lambda payload: payload[:-1])
    device.refuses("the compressed payload is malformed")
    changed(protected=lambda records: records[1:])
    device.refuses("a required TLV is missing")
    changed(protected=lambda records: [(0x70, b"\xff" * 4)] + records[1:])
    device.refuses("once decompressed, the image would not fit")
    changed(protected=lambda records: records[:2] + [(0x72, bytes(64))])
    device.refuses("once decompressed, the image would lack a valid signature")
    changed(protected=lambda records: records + [(0xa0, b"x")] * 59)
    device.refuses("the compressed image has more than 64 TLVs")
    device.compress(9001, "-E", key("x25519"))
    device.refuses("the image is encrypted, and there is no key")


def test_verify_decompresses_all_of_it(device):
    image = device.compress(9001)
    image.payload = image.payload[:-40] + bytes(39) + image.payload[-1:]
    device.sign_again(image)
    assert "malformed" in device.keelboot("verify", "-k", device.key, "out.bin", status=1).stderr


def test_it_never_runs_as_it_is(device):
    device.compress(9001)
    Path("board.ini").write_text(BOARD.replace("decompress = yes", ""))
    device.refuses("the image is compressed, and cannot be decompressed")
    assert "does not decompress" in device.keelboot.error(
        "sign", "-k", device.key, "-b", "board.ini", "-v", 2, "--compression", "lzma2", "app", "x")
    Path("board.ini").write_text(BOARD)
    device.sim("program", "out.bin")
    assert "nothing boots: the image is compressed" in device.sim("boot", status=1)


def test_what_cannot_be_compressed_is_said(sign, key):
    assert "not compressed" in sign.run("--compression", "lzma2").stderr
    assert Image("out.bin").bytes == sign().bytes
    assert "one signature" in sign.error("--compression", "lzma2", keys=("ed25519", "p256"))
    assert "one signature" in sign.error("--compression", "lzma2", "--manifest")
    assert "cannot be split" in sign.error("--compression", "lzma2", "--vector-to-sign", "digest")
    assert "loaded into RAM" in sign.error("--compression", "lzma2", "--load-addr", 0x20000000)
    assert "never runs" in sign.error("--compression", "lzma2", "-E", key("x25519"), "--clear")


@pytest.mark.parametrize("more, names, refused", [
    ("", ["mldsa44"], True), ("", ["qdsa"], True), ("", ["mldsa44", "ed25519"], False),
    ("[verify]\nsignature = manifest", ["ed25519"], True),
    ("[policy]\nrequire = 2", ["ed25519", "p256"], True),
    ("[policy]\nrequire = ed25519", ["ed25519", "p256"], False),
])
def test_a_board_that_accepts_no_compressed_image_is_refused(keelboot, more, names, refused):
    for name in names:
        keelboot("keygen", "--type", name, "--key", name)
    Path("board.ini").write_text(BOARD + more)
    result = keelboot("sim", "-b", "board.ini", *(f"--key={name}" for name in names),
                      "-f", "device", "boot", status=2 if refused else 1)
    assert ("accepts no such image" in result.stderr) == refused


@pytest.mark.parametrize("old, new, reason", [
    ("= overwrite", "= swap", "use `strategy = overwrite`"),
    ("= overwrite", "= direct", "use `strategy = overwrite`"),
    ("[image]", "[payload]\ncheck = parts\nparts = 4\n[image]", "cannot list parts"),
])
def test_a_board_that_could_not_decompress_is_refused(device, old, new, reason):
    Path("board.ini").write_text(BOARD.replace(old, new))
    assert reason in device.keelboot.error("layout", "--board", "board.ini")


def test_a_factory_takes_an_image_that_only_the_primary_slot_holds(keelboot, key):
    Path("board.ini").write_text(BOARD + "[bootloader]\ncode = 32K at 0x10000\n")
    Path("app").write_bytes(firmware(30001))
    board = "-b", "board.ini", "-k", key("ed25519")
    assert "--slot primary" in keelboot.error("sign", *board, "-v", 1, "app", "v1")
    keelboot("sign", *board, "-v", 1, "--slot", "primary", "app", "v1")

    keelboot("getpubhash", "-k", key("ed25519"), "-e", "raw", "-o", "name")
    Path("boot").write_bytes(struct.pack("<II", 0x20001000, 0x10009) + Path("name").read_bytes())
    assert "boots 1.0.0" in keelboot("factory", "--development", *board, "--bootloader", "boot",
                                     "-a", "v1", "out.hex").stdout


def test_an_application_may_fill_the_primary_slot(keelboot):
    Path("board.ini").write_text(
        BOARD.replace("[flash]", "ram = 64K at 0x20000000\nwaives = bootloader-lock, state-lock\n"
                                 "[bootloader]\ncode = 32K at 0x10000\n[flash]\ndriver = mine"))
    keelboot("export", "-b", "board.ini", "lib")
    assert f"LENGTH = {(32 << 10) - 40 - HEADER:#x} " in Path("lib/keelboot.ld").read_text()
    assert " 32K      40  primary slot" in keelboot("layout", "-b", "board.ini").stdout
