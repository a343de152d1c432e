"""`sign`: its options, its limits, and signatures that OpenSSL checks or makes."""
import base64
import hashlib
import re
import uuid
from pathlib import Path

import pytest

from hex_reader import read_intel_hex
from images import FIRMWARE

PSS = "-pkeyopt digest:sha256 -pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:32"
MODES = pytest.mark.parametrize("name, options, digest, signature_type, pkeyutl", [
    ("ed25519", "", "sha256", 0x24, "-rawin"),
    ("ed25519", "--sha 512", "sha512", 0x24, "-rawin"),
    ("ed25519", "--pure", None, 0x24, "-rawin"),
    ("p256", "", "sha256", 0x22, ""),
    ("p384", "", "sha384", 0x22, ""),
    ("rsa2048", "", "sha256", 0x20, PSS),
    ("rsa3072", "", "sha256", 0x23, PSS),
    ("rsa2048", "--rsa-padding pkcs1", "sha256", 0x20, "-pkeyopt digest:sha256"),
    ("rsa3072", "--rsa-padding pkcs1", "sha256", 0x23, "-pkeyopt digest:sha256"),
])
SLOT = "-v", "1", "-H", "0x20", "-S", "0x20000"
BOARD = """
[flash]
address = 0
sectors = 64 x 4K
write-size = 8

[update]
strategy = swap
state = 8K at 0

[image]
header-size = 0x200
primary = 64K at 0x10000
secondary = 64K at 0x20000
"""


@MODES
def test_openssl_accepts_the_signature(sign, key, openssl, name, options, digest, signature_type,
                                       pkeyutl):
    image = sign(*options.split(), "--sig-out", "saved", keys=[name])
    assert image.unprotected[-1] == (signature_type, base64.b64decode(Path("saved").read_bytes()))
    Path("signature").write_bytes(image.unprotected[-1][1])
    Path("message").write_bytes(hashlib.new(digest, image.signed).digest() if digest
                                else image.signed)
    assert b"Success" in openssl("pkeyutl", "-verify", "-inkey", key(name), "-in", "message",
                                 "-sigfile", "signature", *pkeyutl.split())


@MODES
def test_signing_elsewhere(sign, key, openssl, name, options, digest, signature_type, pkeyutl):
    public = key(name, public=True)
    sign.run(*options.split(), "-k", public, "--vector-to-sign", "digest" if digest else "payload",
             keys=[], output="message")
    signature = openssl("pkeyutl", "-sign", "-inkey", key(name), "-in", "message", *pkeyutl.split())
    Path("signature").write_bytes(base64.encodebytes(signature))
    attach = *options.split(), "--fix-sig", "signature", "--fix-sig-pubkey", public
    assert sign(*attach, keys=[]).unprotected[-1] == (signature_type, signature)
    assert "signature: the signature does not match" in sign.error(*attach, "-v", "9", keys=[])


def test_no_digest_is_exported_for_a_signature_that_is_over_none(sign):
    assert "export `payload`" in sign.error("--pure", "--vector-to-sign", "digest")


def test_a_signature_is_taken_in_any_encoding(sign, key):
    image = sign(keys=["p256"])
    der = image.unprotected[-1][1]
    r, s = der[4:4 + der[3]], der[6 + der[3]:]
    raw = r.rjust(32, b"\0")[-32:] + s.rjust(32, b"\0")[-32:]
    attach = "--fix-sig", "signature", "--fix-sig-pubkey", key("p256", public=True)
    for form in (der, raw, base64.urlsafe_b64encode(raw).rstrip(b"="), der.hex().encode() + b"\n",
                 base64.b64encode(der).decode().encode("utf-16")):
        Path("signature").write_bytes(form)
        assert sign(*attach, keys=[]).bytes == image.bytes
    for form, problem in (b"", "empty"), (raw[:40], "signature is malformed"):
        Path("signature").write_bytes(form)
        assert problem in sign.error(*attach, keys=[])


def test_several_keys(keelboot, sign, key):
    names = "ed25519", "other", "p384", "rsa2048"
    image = sign(keys=names)
    kinds = [kind for kind, _ in image.unprotected]
    assert kinds == [0x10, 0x11, 1, 0x24, 1, 0x24, 1, 0x22, 1, 0x20]
    for name in names:
        assert key(name).name in keelboot("verify", "-k", key(name), "out.bin").stdout


def test_pad_sig(sign):
    assert len(sign("--pad-sig", keys=["p256"]).unprotected[-1][1]) == 72


def test_without_a_key_there_is_a_warning(sign):
    assert "only a digest" in sign.run(keys=[]).stderr


def test_spellings(keelboot, sign, key):
    expected = sign("--security-counter", "5").bytes
    keelboot("create", "app", f"-k{key('ed25519')}", "-v", "1.2.3+0", "-H32", "--pad-header",
             "--slot-size=0X20000", "-s", "0b101", "-e", "little", "--compression", "disabled",
             "--sha", "auto", "--", "-out")
    assert Path("-out").read_bytes() == expected


def test_header_room(sign):
    assert "give --pad-header" in sign.error(basic=SLOT)
    Path("app").write_bytes(bytes(32))
    assert "nothing follows" in sign.error(basic=SLOT)
    Path("app").write_bytes(bytes(32) + FIRMWARE)
    assert sign(basic=SLOT).payload == FIRMWARE
    assert "leave out --pad-header" in sign.error()
    assert sign("--data").payload == bytes(32) + FIRMWARE


@pytest.mark.parametrize("options, trailer", [
    ("", 432), ("--align 32 --max-sectors 4", 544), ("--overwrite-only --max-align 16", 48)])
def test_an_image_may_fill_its_slot_exactly(sign, options, trailer):
    size = len(sign().bytes)
    assert len(sign(*options.split(), "--pad", "-S", size + trailer).bytes) == size + trailer
    assert (f"app: the signed image is {size} bytes, 1 over the limit of {size - 1}"
            in sign.error(*options.split(), "-S", size + trailer - 1))


def test_a_board_sets_the_limit(sign):
    Path("board.ini").write_text(BOARD)
    for_board = {"basic": ["--version", "1", "--board", "board.ini"]}
    Path("app").write_bytes(FIRMWARE * 300)
    limit = re.search(r"over the limit of (\d+) .*board.ini:\d+",
                      sign.error(**for_board).replace(",", ""))[1]
    overhead = 0x200 + 144
    Path("app").write_bytes(b"x" * (int(limit) - overhead))
    assert len(sign(**for_board).bytes) == int(limit)
    Path("app").write_bytes(b"x" * (int(limit) - overhead + 1))
    assert "1 over the limit" in sign.error(**for_board)


def test_hex_output_has_the_trailer_without_the_fill(sign):
    padded = sign("--confirm").bytes
    size = len(sign().bytes)
    sign.run("--confirm", "--hex-addr", 0xfff5, output="out.hex")
    assert read_intel_hex("out.hex") == {0xfff5 + at: byte for at, byte in enumerate(padded)
                                         if at < size or at >= len(padded) - 24}
    assert padded[-24] == 1


def test_product_names_and_uuids(sign):
    vendor = uuid.uuid5(uuid.NAMESPACE_DNS, "example.org")
    expected = [(0x74, vendor.bytes), (0x75, uuid.uuid5(vendor, "lamp").bytes)]
    for spelling in "example.org", str(vendor).upper(), vendor.hex:
        assert sign("--vid", spelling, "--cid", "lamp").protected == expected


def test_custom_tlv_from_a_file(sign):
    Path("value").write_bytes(bytes(65527))
    assert sign("--custom-tlv-file", "0xa0", "value").protected == [(0xa0, bytes(65527))]
    assert "allows 65,535" in sign.error("--custom-tlv-file", "0xa0", "value", "-s", "1")


@pytest.mark.parametrize("options, message", [
    ("-v 256.0.0", "major number"), ("-v 1.2.65536", "0 to 65535"), ("-v 1+4294967296", "build"),
    ("-v v1.2", "not a version"), ("-v 1.2.3-rc1", "not a version"), ("-v 1.2.3.4", "not a"),
    ("-H 31", "from 32 to 65535"), ("-H 0200", "leading zeros"), ("-S 128K", "not a number"),
    ("-S 0x100000000", "not a number"), ("-s -1", "not a number"), ("--align 3", "not one of"),
    ("-R 0x55", "0 or 0xff"), ("-S 0 --pad", "no place for a trailer"),
    ("-S 0xffffffff --pad", "limit"), ("-L 1 -F 2", "exclude"), ("--pure --sha 512", "exclude"),
    ("--sha 384", "not used with --sha 384"), ("--boot-record thirteen-long", "at most 12"),
    ("-d (1,2", "not a list"), ("-d (256,1)", "not a list"), ("-d (1,x)", "not a version"),
    ("--cid lamp", "give --vid"), ("--vid=", "empty"), ("--custom-tlv 0x50 x", "vendor's type"),
    ("--custom-tlv 0xa0 0x123", "whole bytes"), ("--custom-tlv 160 a --custom-tlv 0xa0 b", "twice"),
    ("--fix-sig app", "--fix-sig-pubkey"), ("--sig-out app", "replace the input"),
    ("--sig-out out.bin", "name another"), ("--pad=yes", "takes no value"),
    ("--slot-s", "no option --slot-s"), ("extra", "one argument too many"),
    ("--compression lzma", "lzma2armthumb"), ("-e big", "--endian big is not supported"),
])
def test_bad_options(sign, options, message):
    assert message in sign.error(*options.split())


def test_unsuitable_keys(sign, key):
    assert "do not sign" in sign.error(keys=["x25519"])
    assert "not used with --pure" in sign.error("--pure", keys=["p256"])
    assert "each key once" in sign.error(keys=["ed25519", "ed25519"])
    assert "this is a public key" in sign.error("-k", key("other", public=True))
    assert "give --fix-sig" in sign.error("--fix-sig-pubkey", key("other", public=True))


def test_unsuitable_outputs(sign):
    assert "give --hex-addr" in sign.error(output="out.hex")
    assert "address space" in sign.error("-x", "0xffffff00", output="out.hex")
    assert ".bin or .hex" in sign.error(output="out.elf")
    assert "No such file" in sign.error(output="missing/out.bin")
    assert "replace the input" in sign.error("--vector-to-sign", "digest", output="app")


def test_the_header_is_padded_with_the_value_that_is_given(sign):
    added = sign("-H", 64, "--pad-value", "0")
    assert added.bytes[32:64] == bytes(32)
    Path("app").write_bytes(bytes(64) + FIRMWARE)
    reserved = sign("-H", 64, "--pad-value", "0xff", basic=("-v", "1.2.3", "-S", "0"))
    assert reserved.bytes[32:64] == b"\xff" * 32 and reserved.payload == FIRMWARE
