"""Keys of which a device holds only the hash. tests/qemu/test_factory.py has real OTP."""
from pathlib import Path

import pytest

OTP = "otp = 64 at 0x1fff7000"
CONFIGURE = ("configure", "--board", "board.ini", "out")


@pytest.mark.parametrize("scheme", ["ed25519", "p256", "p384", "rsa2048", "qdsa", "mldsa65"])
def test_the_image_brings_the_key(product, scheme):
    product.keelboot("keygen", "--type", scheme, "--key", "own.pem")
    product.describe("own.pub", "own.pem", own=OTP)
    product.start(product.sign(1, "own"))
    without_key = product.sign(2, "own", "--public-key-format", "hash")
    assert "not trusted" in product.refusal(without_key, running=1)


@pytest.mark.parametrize("extra", ["", "[payload]\ncheck = parts\n"], ids=["classic", "manifest"])
def test_another_key_that_an_image_brings_is_not_trusted(product, keelboot, extra):
    product.keelboot = keelboot
    product.describe(extra=extra, old=OTP)
    product.start(product.sign(1, "old"))
    assert "not trusted" in product.refusal(product.sign(2, "new"), running=1)

    def encoded(name):
        keelboot("getpub", "--key", name, "--encoding", "raw", "--output", "raw")
        return Path("raw").read_bytes()
    Path("v2").write_bytes(Path("v2").read_bytes().replace(encoded("new.pub"), encoded("old.pub")))
    assert product.refusal("v2", running=1)


def test_the_trusted_name_does_not_vouch_for_the_key_beside_it(product):
    product.describe(old=OTP)
    image = bytearray(Path(product.sign(1, "new")).read_bytes())
    product.keelboot("getpubhash", "--key", "old.pub", "--encoding", "raw", "--output", "hash")
    signature_tlv = 4 + 64
    image[-signature_tlv:-signature_tlv] = b"\x01\x00\x20\x00" + Path("hash").read_bytes()
    image[image.rindex(b"\x07\x69", 0, 0x200 + 3000 + 2) + 2] += 4 + 32
    Path("v1").write_bytes(image)
    assert "not trusted" in product.refusal_in_place("v1")


def test_such_a_key_is_sealed_and_retired_like_any_other(product):
    product.describe("state = 8K", "state = 12K", extra="[payload]\ncheck = sealed\n",
                     old=f"{OTP}\nretirable = yes", root="otp = 32 at 0x1fff7040")
    product.start(product.sign(1, "old"))
    assert "flash: 0 operations" in product.boots(1)
    product.install(product.sign(2, "root", "--retire", "old"))
    assert "has retired" in product.refusal_in_place("v1")


def test_the_bootloader_is_the_same_whatever_the_key(product):
    configs = []
    for name in ("old", "new"):
        product.describe("release.pub", f"{name}.pub", release=f"{OTP}\npurpose = production")
        product.keelboot(*CONFIGURE, "--production")
        configs.append(Path("out/config.c").read_text())
    assert configs[0] == configs[1] and "0x1fff7000" in configs[0]


@pytest.mark.parametrize("old, reason", [
    ("otp = 16 at 0x1fff7000", "has 32 bytes"),
    ("otp = 32 at 0x1fff7004", "multiples of the write size"),
    ("otp = 32 at 0x1fff7050", "overlaps another range"),
    ("otp = 32 at 0x08008000", "overlaps another range"),
    ("otp = 32 at 0x30000000", "no mapped flash holds"),
    (f"{OTP}\nvariant = prepared", "`variant = fast`"),
    (f"{OTP}\nhash = sha256, sha512", "give one `hash`"),
])
def test_a_place_that_cannot_hold_the_hash_is_refused(product, keelboot, old, reason):
    product.describe(old=old, root="otp = 32 at 0x1fff7040")
    message = keelboot.error(*CONFIGURE)
    assert reason in message and "board.ini:" in message
