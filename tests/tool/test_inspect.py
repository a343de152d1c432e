"""`verify`, `info` and `prepare`."""
import hashlib
import json
import uuid
from pathlib import Path

import pytest


def refusal(keelboot, *words):
    result = keelboot("verify", *words, "out.bin", status=1)
    assert not result.stdout
    return result.stderr


@pytest.mark.parametrize("options, title", [
    ("", "Ed25519 over SHA-256"), ("--sha 512", "Ed25519 over SHA-512"),
    ("--pure", "pure Ed25519")])
def test_verify_says_what_it_checked(keelboot, sign, key, options, title):
    sign(*options.split())
    assert (keelboot("verify", "-k", key("p256"), "-k", key("ed25519"), "out.bin").stdout
            == f"out.bin: accepted: version 1.2.3+0, signed by {key('ed25519')} ({title})\n")


def test_verify_without_a_key_is_no_success(keelboot, sign):
    sign()
    assert "nothing was checked" in keelboot.error("verify", "out.bin")


def test_each_refusal_has_its_reason(keelboot, sign, key):
    trusted = "-k", key("ed25519", public=True)
    sign(keys=[])
    assert "not signed" in refusal(keelboot, *trusted)
    sign(keys=["other"])
    assert "not trusted" in refusal(keelboot, *trusted)
    good = sign().bytes
    for content, reason in [
            (b"", "no image header"), (good[:31], "no image header"), (good[:-1], "cut off"),
            (good[:40] + bytes([good[40] ^ 1]) + good[41:], "do not match the digest"),
            (good[:-40] + bytes([good[-40] ^ 1]) + good[-39:], "signature does not match")]:
        Path("out.bin").write_bytes(content)
        assert reason in refusal(keelboot, "-k", key("other"), *trusted)


def test_verify_tells_unusable_files_from_refusals(keelboot, sign, key):
    sign()
    assert "missing: cannot read" in keelboot.error("verify", "-k", key("ed25519"), "missing")
    assert "do not sign" in keelboot.error("verify", "-k", key("x25519"), "out.bin")


@pytest.mark.parametrize("padding, other", [("pss", "pkcs1"), ("pkcs1", "pss")])
def test_verify_takes_one_rsa_padding(keelboot, sign, key, padding, other):
    sign("--rsa-padding", padding, keys=["rsa2048"])
    keelboot("verify", "-k", key("rsa2048"), "--rsa-padding", padding, "out.bin")
    assert (f"give --rsa-padding {padding}"
            in refusal(keelboot, "-k", key("rsa2048"), "--rsa-padding", other))


def test_info(keelboot, sign, key, openssl):
    options = ("-s", "4294967295", "-d", "(1,2.0.1)", "--vid", "example.org", "-F", "0x8000",
               "--public-key-format", "full")
    image = sign(*options)
    sign.run(*options, "--confirm", "--align", "16", "-x", "0x8000", output="out.hex")
    key_hash = hashlib.sha256(openssl("pkey", "-in", key("ed25519"), "-pubout", "-outform", "DER"))

    described = json.loads(keelboot("info", "--json", "out.hex").stdout)
    assert [(tlv["type"], bytes.fromhex(tlv["value"])) for tlv in described.pop("tlvs")
            ] == image.protected + image.unprotected
    assert described == {
        "schema": 1, "file_format": "Intel HEX", "file_address": 0x8000, "version": "1.2.3+0",
        "header_size": 32, "payload_size": 300, "image_size": len(image.bytes),
        "flags": ["rom-fixed"], "load_address": 0x8000, "security_counter": 4294967295,
        "vendor_uuid": str(uuid.uuid5(uuid.NAMESPACE_DNS, "example.org")), "class_uuid": None,
        "dependencies": [{"image": 1, "version": "2.0.1+0"}],
        "digests": [{"hash": "sha256", "value": hashlib.sha256(image.signed).hexdigest(),
                     "matches": True}],
        "signatures": [{"type": "ed25519", "key_hash": key_hash.hexdigest()}],
        "trailer": {"max_align": 16, "confirmed": True}, "encryption": None, "parts": None,
        "key_ids": [key_hash.hexdigest()[:16]], "key_order": None,
    }
    page = keelboot("info", "out.hex").stdout
    for fact in "1.2.3+0", "4294967295", "image 1 at 2.0.1+0", key_hash.hexdigest(), "not checked":
        assert fact in page


def test_info_on_damage(keelboot, sign):
    good = sign().bytes
    Path("out.bin").write_bytes(good[:40] + bytes([good[40] ^ 1]) + good[41:])
    assert "DIFFERS" in keelboot("info", "out.bin").stdout
    assert "no image header" in keelboot("info", "app", status=1).stderr


@pytest.mark.parametrize("name", ["ed25519", "p256", "rsa2048", "rsa3072"])
def test_prepare_depends_on_the_public_half_alone(keelboot, key, name):
    keelboot("prepare", "--key", key(name), "--raw", "from-private")
    keelboot("prepare", "--key", key(name, public=True), "--raw", "from-public")
    prepared = Path("from-public").read_bytes()
    assert prepared == Path("from-private").read_bytes()
    assert prepared[:2] == b"kb"


def test_prepare_turns_down_what_it_cannot_use(keelboot, key):
    Path("blank").write_bytes(bytes.fromhex("302a300506032b6570032100") + bytes(32))
    assert "blank, weak or damaged" in keelboot.error("prepare", "-k", "blank", "--raw", "out")
    assert "no prepared form" in keelboot.error("prepare", "-k", key("x25519"), "--raw", "out")
    assert not Path("out").exists()
