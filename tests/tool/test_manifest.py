"""Manifest signatures, hybrids and thresholds, through the tool and the simulated device."""
import hashlib
import json
import struct
from pathlib import Path

import pytest

SIGNER, SIGNATURE = 0x6BA0, 0x6BA1
LAYOUT = (Path(__file__).parent.parent / "layouts/swap-4k.ini").read_text()
FIRMWARE = bytes(range(256)) * 4


class Image:
    """An image as lists of TLVs that a test can rearrange."""

    def __init__(self, path):
        content = Path(path).read_bytes()
        header_size, protected_size, payload_size = struct.unpack_from("<HHI", content, 8)
        end = header_size + payload_size
        self.body = bytearray(content[:end])
        self.protected = self.parse(content[end:end + protected_size])
        self.unprotected = self.parse(content[end + protected_size:])

    @staticmethod
    def parse(area):
        tlvs, at = [], 4
        while at < len(area):
            kind, size = struct.unpack_from("<HH", area, at)
            tlvs.append((kind, area[at + 4:at + 4 + size]))
            at += 4 + size
        return tlvs

    @staticmethod
    def pack(magic, tlvs):
        records = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in tlvs)
        return struct.pack("<HH", magic, len(records) + 4) + records if tlvs else b""

    def save(self, path):
        """With the header's size field and the digest TLV mended, as a forger would."""
        protected = self.pack(0x6908, self.protected)
        struct.pack_into("<H", self.body, 10, len(protected))
        digest = hashlib.sha256(self.body + protected).digest()
        rest = [(kind, digest if kind == 0x10 else value) for kind, value in self.unprotected]
        Path(path).write_bytes(self.body + protected + self.pack(0x6907, rest))


@pytest.fixture
def signed(keelboot):
    """Signs with keys that are named after their scheme, and made as needed."""
    def make(*names, options=(), output="app.bin", option="--key"):
        Path("firmware.bin").write_bytes(FIRMWARE)
        for name in names:
            if not Path(name).exists():
                keelboot("keygen", "--type", name.split("-")[0], "--key", name)
        keelboot("sign", *(word for name in names for word in (option, name)), "--version", "1.0.0",
                 "-H", "32", "--pad-header", "-S", "0", *options, "firmware.bin", output)
        return output
    return make


@pytest.fixture
def boots(keelboot):
    """Boots an image on a new device, and returns the last line."""
    def run(image, keys, require=None, verify="", status=0):
        policy = f"[policy]\nrequire = {require}\n" if require else ""
        sections = "".join(f"[key {name}]\nfile = {name}\n" for name in keys)
        Path("board.ini").write_text(f"{LAYOUT}{policy}[verify]\n{verify}\n{sections}")
        Path("device").unlink(missing_ok=True)
        device = ("sim", "--flash", "device", "--board", "board.ini")
        keelboot(*device, "program", image)
        result = keelboot(*device, "boot", status=status)
        return (result.stdout or result.stderr).splitlines()[-1]
    return run


@pytest.mark.parametrize("scheme, digest_size", [("mldsa44", 32), ("mldsa65", 48), ("mldsa87", 64),
                                                 ("qdsa", 32)])
def test_a_scheme_that_mcuboot_lacks_signs_the_manifest(keelboot, signed, boots, scheme,
                                                        digest_size):
    image = Image(signed(scheme))
    assert [kind for kind, _ in image.protected] == [SIGNER, SIGNATURE]
    assert len(image.protected[0][1]) == 1 + 2 * digest_size
    assert [kind for kind, _ in image.unprotected] == [0x10]
    assert "accepted" in keelboot("verify", "--key", scheme, "app.bin").stdout
    described = json.loads(keelboot("info", "--json", "app.bin").stdout)
    assert [entry["type"] for entry in described["signatures"]] == [f"manifest-{scheme}"]
    assert boots("app.bin", [scheme]) == "booted 1.0.0"

    image.body[-1] ^= 1
    image.save("altered.bin")
    assert "do not match the digest" in boots("altered.bin", [scheme], status=1)
    assert "not trusted" in boots(signed(f"{scheme}-other"), [scheme], status=1)


def test_the_manifest_is_what_the_format_page_says(keelboot, signed):
    image = Image(signed("mldsa87", options=["-s", "7"]))
    key = hashlib.sha512(Path(signed_public(keelboot, "mldsa87")).read_bytes()).digest()
    assert image.protected[1] == (SIGNER, b"\x83" + key + hashlib.sha512(image.body).digest())

    signed("mldsa87", options=["-s", "7", "--vector-to-sign", "digest"], output="digest")
    area = Image.pack(0x6908, image.protected)[:-4 - 4627]
    message = b"keelboot manifest, format 1\n" + image.body[:32] + area
    assert Path("digest").read_bytes() == hashlib.sha512(message).digest()


def signed_public(keelboot, name):
    keelboot("getpub", "--key", name, "--encoding", "raw", "--output", f"{name}.der")
    return f"{name}.der"


@pytest.mark.parametrize("scheme", ["ed25519", "p256", "p384", "rsa2048"])
def test_a_classical_key_can_sign_both_ways(signed, boots, scheme):
    both = signed(scheme, options=["--manifest"])
    assert boots(both, [scheme]) == "booted 1.0.0"
    assert boots(both, [scheme], verify="signature = manifest") == "booted 1.0.0"
    assert "not signed" in boots(signed(scheme), [scheme], verify="signature = manifest", status=1)


HYBRID = ("ed25519", "mldsa65")


@pytest.mark.parametrize("options, verify", [([], ""), (["--sha", "256"], "hash = sha256")])
def test_a_hybrid_needs_both_signatures(keelboot, signed, boots, options, verify):
    policy = {"require": "ed25519 and mldsa65", "verify": verify}
    assert boots(signed(*HYBRID, options=options), HYBRID, **policy) == "booted 1.0.0"
    assert boots("app.bin", ["ed25519"]) == "booted 1.0.0"
    keys = ("--key", "ed25519", "--key", "mldsa65", "--require", "all")
    assert "ML-DSA-65" in keelboot("verify", *keys, "app.bin").stdout

    for one in HYBRID:
        half = signed(one, options=options)
        assert "lacks a signature" in boots(half, HYBRID, **policy, status=1)
        assert "1 of the 2" in keelboot("verify", *keys, half, status=1).stderr


def rearrangements(image, other):
    """Pairs of TLV lists: `other` is by the same keys, over another version."""
    (signer, signature), (digest, key, classic) = image.protected, image.unprotected
    return {
        "classic stripped": ([signer, signature], [digest]),
        "classic signature stripped": ([signer, signature], [digest, key]),
        "manifest stripped": ([], [digest, key, classic]),
        "manifest signature stripped": ([signer], [digest, key, classic]),
        "classic swapped": ([signer, signature], [digest, key, other.unprotected[2]]),
        "manifest swapped": ([signer, other.protected[1]], [digest, key, classic]),
        "places swapped": ([signer, (SIGNATURE, classic[1])], [digest, key, (0x24, signature[1])]),
        "classic repeated": ([signer, signature], [digest, key, classic, key, classic]),
        "classic signature repeated": ([signer, signature], [digest, key, classic, classic]),
        "manifest repeated": ([signer, signer, signature, signature], [digest, key, classic]),
        "manifest signature repeated": ([signer, signature, signature], [digest, key, classic]),
        "classic reordered": ([signer, signature], [digest, classic, key]),
        "manifest reordered": ([signature, signer], [digest, key, classic]),
        "manifest unprotected": ([], [digest, signer, signature, key, classic]),
    }


def test_a_rearranged_hybrid_is_refused(signed, boots):
    other = Image(signed(*HYBRID, options=["--version", "1.0.1"]))
    image = Image(signed(*HYBRID))
    cases = rearrangements(image, other)
    image.save("same.bin")
    assert boots("same.bin", HYBRID, "all") == "booted 1.0.0"
    for name, (image.protected, image.unprotected) in cases.items():
        image.save("forged.bin")
        assert boots("forged.bin", HYBRID, "all", status=1).startswith("nothing boots"), name


def test_nothing_may_follow_the_signatures_of_a_manifest(signed, boots):
    image = Image(signed("qdsa", options=["-s", "1"]))
    counter, signer, signature = image.protected
    image.protected = [signer, signature, counter]
    image.save("forged.bin")
    assert "does not end in one signature" in boots("forged.bin", ["qdsa"], status=1)


@pytest.mark.parametrize("scheme", ["ed25519", "qdsa"])
def test_a_threshold_counts_distinct_keys(signed, boots, scheme):
    keys = [f"{scheme}-{name}" for name in "abc"]
    policy = {"require": "2 of " + ", ".join(keys)}
    for pair in ((0, 1), (2, 0), (1, 2)):
        signed(*keys, output="unused.bin")
        assert boots(signed(*(keys[i] for i in pair)), keys, **policy) == "booted 1.0.0"

    image = Image(signed(keys[0]))
    assert "lacks a signature" in boots("app.bin", keys, **policy, status=1)
    image.protected = sorted(image.protected * 2)
    image.unprotected += image.unprotected[1:]
    image.save("twice.bin")
    assert "stands twice" in boots("twice.bin", keys, **policy, status=1)


def test_one_key_with_two_hashes_is_one_signer(signed, boots):
    signed("ed25519-b")
    image = Image(signed("ed25519"))
    image.unprotected += Image(signed("ed25519", options=["--sha", "512"])).unprotected
    image.save("twice.bin")
    line = boots("twice.bin", ["ed25519", "ed25519-b"], "2", "hash = sha256, sha512", status=1)
    assert "lacks a signature" in line


@pytest.mark.parametrize("require, reason", [("2", "2 of 1 keys"), ("0", "0 of 1 keys"),
                                             ("mldsa87", "no trusted key"), ("all but", "but"),
                                             ("ed25519 and", "1 of 0 keys")])
def test_a_policy_that_cannot_be_met_is_refused_with_its_line(signed, boots, require, reason):
    line = boots(signed("ed25519"), ["ed25519"], require, status=2)
    assert reason in line and "board.ini:" in line


def test_a_hybrid_can_be_signed_elsewhere_in_two_rounds(keelboot, signed, boots):
    signed("mldsa44", "ed25519", options=["--sig-out", "both"], output="direct.bin")
    for name, line in zip(("first", "second"), Path("both").read_text().splitlines()):
        Path(name).write_text(line)
    apart = {"option": "--fix-sig-pubkey"}
    signed("mldsa44", "ed25519", **apart, output="digest",
           options=["--fix-sig", "first", "--vector-to-sign", "digest"])
    assert Path("digest").read_bytes() == Image("direct.bin").unprotected[0][1]
    signed("mldsa44", "ed25519", **apart, options=["--fix-sig", "first", "--fix-sig", "second"])
    assert Path("app.bin").read_bytes() == Path("direct.bin").read_bytes()
