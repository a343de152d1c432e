"""qDSA on the host: key files, qdsv's raw keys, and secrecy."""
import base64
import csv
import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRAMS = BUILD / "host/tests/qdsa"
BASE_POINT = bytes.fromhex("aef5485ef6db711470e843be18d4fffdb42c7d8560e57e4475ff57cde552d94c")


def run(*words, status=0):
    result = subprocess.run(list(map(str, words)), timeout=120, stdin=subprocess.DEVNULL,
                            capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def public_key(keelboot, path, **options):
    lines = keelboot("getpub", "-k", path, "-e", "pem", **options).stdout.splitlines()
    return base64.b64decode("".join(lines[1:-1]))[-32:]


def test_keygen_makes_a_fresh_pkcs8_key(keelboot):
    for name in "one.pem", "two.pem":
        keelboot("keygen", "--type", "qdsa", "--key", name)
    assert "2.25.316081878205" in run("openssl", "asn1parse", "-in", "one.pem").stdout
    keelboot("getpub", "-k", "one.pem", "-e", "pem", "-o", "one.pub")
    assert public_key(keelboot, "one.pub") == public_key(keelboot, "one.pem")
    assert public_key(keelboot, "two.pem") != public_key(keelboot, "one.pem")


@pytest.mark.parametrize("form, column", [
    ("qdsv-seed", "seed"), ("qdsv-secret", "secret_key"), ("qdsv-public", "public_key")])
def test_imported_keys_sign_as_qdsv_does(keelboot, vectors, form, column):
    with open(vectors / "qdsa/sign.tsv") as table:
        row = list(csv.DictReader(table, delimiter="\t"))[-1]
    Path("raw").write_bytes(bytes.fromhex(row[column]))
    keelboot("importkey", "--form", form, "raw", "key.pem", umask=0)
    assert public_key(keelboot, "key.pem").hex() == row["public_key"]
    if form != "qdsv-public":
        assert os.stat("key.pem").st_mode & 0o777 == 0o600
        Path("message").write_bytes(bytes.fromhex(row["message"]))
        signed = run(PROGRAMS / "qdsa_message", "key.pem", "message")
        assert signed.stdout.strip() == row["signature"]


def test_a_message_of_another_size_is_not_signed(keelboot):
    keelboot("keygen", "--type", "qdsa", "--key", "key.pem")
    Path("message").write_bytes(bytes(48))
    assert "not 48" in run(PROGRAMS / "qdsa_message", "key.pem", "message", status=2).stderr


@pytest.mark.parametrize("form, raw, complaint", [
    ("qdsv-public", bytes(32), "order"),
    ("qdsv-public", b"\xff" * 32, "order"),
    ("qdsv-public", BASE_POINT[:-1] + b"\x4d", "order"),
    ("qdsv-public", BASE_POINT.hex().encode(), "in binary"),
    ("qdsv-secret", bytes(64), "blank"),
    ("qdsv-secret", b"\xff" * 64, "blank"),
    ("qdsv-secret", bytes(32) + bytes(range(32)), "blank"),
    ("qdsv-secret", bytes(range(32)), "has 32 bytes"),
    ("qdsv-seed", b"", "has 0 bytes"),
])
def test_a_bad_raw_key_is_not_imported(keelboot, form, raw, complaint):
    Path("raw").write_bytes(raw)
    assert complaint in keelboot.error("importkey", "--form", form, "raw", "key.pem")
    assert os.listdir() == ["raw"]


def test_the_order_is_checked_whenever_a_key_is_loaded(keelboot):
    Path("raw").write_bytes(BASE_POINT)
    keelboot("importkey", "--form", "qdsv-public", "raw", "key.pem")
    keelboot("getpub", "-k", "key.pem", "-e", "raw", "-o", "key.der")
    Path("key.der").write_bytes(Path("key.der").read_bytes()[:-1] + b"\x4d")
    assert "order" in keelboot.error("getpub", "-k", "key.der")


def test_import_encrypts_and_never_replaces_a_key(keelboot):
    passphrase = {"KEELBOOT_PASSPHRASE": "correct horse"}
    Path("raw").write_bytes(bytes(range(32)))
    keelboot("importkey", "-f", "qdsv-seed", "raw", "plain.pem")
    keelboot("importkey", "-f", "qdsv-seed", "-p", "raw", "key.pem", env=passphrase)
    assert "ENCRYPTED" in Path("key.pem").read_text()
    assert "exists" in keelboot.error("importkey", "-f", "qdsv-seed", "raw", "key.pem")
    assert public_key(keelboot, "key.pem", env=passphrase) == public_key(keelboot, "plain.pem")


@pytest.mark.parametrize("core", ["m0plus", "m3", "m4", "rv32"])
def test_a_verifier_links_nothing_for_secrets(core):
    symbols = run("readelf", "-sW", BUILD / f"bench/{core}/qdsa-fast.elf").stdout
    assert "kb_f127_reflect" in symbols
    for word in "secret", "wipe", "kb_qdsa_sign", "kb_qdsa_response":
        assert word not in symbols
