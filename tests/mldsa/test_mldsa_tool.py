"""ML-DSA from outside: key files, and exchange with a real OpenSSL."""
import base64
import os
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).resolve().parents[2] / "build/host/tests/mldsa"
ARCS = {44: 17, 65: 18, 87: 19}
PREPARED_SIZES = {44: 15428, 65: 27716, 87: 49220}
PASSPHRASE = {"KEELBOOT_PASSPHRASE": "correct horse"}


def run(*words, status=0, env=None):
    result = subprocess.run(list(map(str, words)), env=os.environ | (env or {}), timeout=120,
                            stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def message(*words, **options):
    return run(PROGRAMS / "mldsa_message", *words, **options).stdout.strip()


def der(tag, content):
    size = len(content)
    length = bytes([size]) if size < 128 else b"\x82" + size.to_bytes(2, "big")
    return bytes([tag]) + length + content


def algorithm(level):
    return der(0x30, der(0x06, bytes.fromhex("6086480165030403") + bytes([ARCS[level]])))


def private_info(level, key):
    return der(0x30, der(0x02, b"\0") + algorithm(level) + der(0x04, key))


def public_info(level, key):
    return der(0x30, algorithm(level) + der(0x03, b"\0" + key))


def public_key(keelboot, path, **options):
    pem = keelboot("getpub", "--key", path, "--encoding", "pem", **options).stdout
    return base64.b64decode("".join(pem.splitlines()[1:-1]))


def first_row(vectors, name, level):
    header, *rows = (line.split("\t") for line in (vectors / name).read_text().splitlines())
    row = next(row for row in rows if row[1] == f"ML-DSA-{level}")
    return {name: bytes.fromhex(cell.strip("-")) for name, cell in zip(header[2:], row[2:])}


@pytest.fixture(scope="module")
def openssl():
    if not os.environ.get("KEELBOOT_OPENSSL35"):
        pytest.skip("KEELBOOT_OPENSSL35 does not name the program of OpenSSL 3.5 or later")
    return Path(os.environ["KEELBOOT_OPENSSL35"])


@pytest.fixture(params=["system libcrypto", "new libcrypto"])
def library(request, tmp_path):
    """The environment in which the tool runs on the one library or the other."""
    if request.param == "system libcrypto":
        return {}
    newer = request.getfixturevalue("openssl").resolve().parents[1] / "lib/libcrypto.so.3"
    if not newer.exists():
        pytest.skip(f"KEELBOOT_OPENSSL35 has no {newer} for the tool to run on")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / newer.name).symlink_to(newer)
    return {"LD_LIBRARY_PATH": str(tmp_path / "lib")}


@pytest.mark.parametrize("level", ARCS)
def test_a_new_key_prepares_and_signs(keelboot, library, level):
    keelboot("keygen", "--type", f"mldsa{level}", "--key", "key.pem", env=library)
    keelboot("prepare", "--key", "key.pem", "--raw", "prepared", env=library)
    prepared = Path("prepared").read_bytes()
    assert (prepared[:4], len(prepared)) == (b"kbm\x01", PREPARED_SIZES[level])

    Path("text").write_text("keel")
    signers = {message("sign", "key.pem", "text", name, env=library) for name in ("one", "two")}
    assert Path("one").read_bytes() != Path("two").read_bytes(), "signing is hedged"
    if library:
        assert signers == {"signed by OpenSSL"}
    elif "ML-DSA" not in run("openssl", "list", "-signature-algorithms").stdout:
        assert signers == {"signed by keelboot"}
    message("verify", "key.pem", "text", "one")
    message("verify", "key.pem", "two", "one", status=1)


@pytest.mark.parametrize("level", ARCS)
def test_seeds_and_expanded_keys_give_the_known_public_keys(keelboot, library, vectors, level):
    made = first_row(vectors, "standards/mldsa-keygen.tsv", level)
    given = first_row(vectors, "standards/mldsa-siggen.tsv", level)
    for row, key in (made, der(0x80, made["seed"])), (given, der(0x04, given["secret_key"])):
        Path("key.der").write_bytes(private_info(level, key))
        assert public_key(keelboot, "key.der", env=library) == public_info(level, row["public_key"])


def test_parts_that_do_not_belong_together_are_refused(keelboot, library, vectors):
    secret = first_row(vectors, "standards/mldsa-siggen.tsv", 44)["secret_key"]
    keys = [der(0x30, der(0x04, bytes(32)) + der(0x04, secret))]
    for place in 0, 64, 128, len(secret) - 1:  # rho, tr, s1, t0
        changed = bytearray(secret)
        changed[place] ^= 1
        keys.append(der(0x04, changed))
    for key in keys:
        Path("key.der").write_bytes(private_info(44, key))
        assert "do not belong together" in keelboot.error("getpub", "--key", "key.der", env=library)


@pytest.mark.parametrize("key, cause", [
    (private_info(44, der(0x80, bytes(31))), "damaged"),
    (private_info(44, der(0x80, bytes(32)) + b"\0"), "damaged"),
    (private_info(44, der(0x04, bytes(4032))), "damaged"),
    (private_info(44, der(0x30, der(0x04, bytes(32)))), "damaged"),
    (public_info(65, b"\1" * 1312), "damaged"),
    (public_info(44, bytes(1312)), "blank"),
    (public_info(87, b"\xff" * 2592), "blank"),
], ids=["short seed", "trailing byte", "other size", "half", "other level", "zeros", "ones"])
def test_malformed_keys_are_refused(keelboot, key, cause):
    Path("key.der").write_bytes(key)
    assert cause in keelboot.error("getpub", "--key", "key.der")


def cross_signatures(openssl, library, key, passphrase):
    """Each side signs with the private key, and the other verifies with the public one."""
    pkeyutl = [openssl, "pkeyutl", "-rawin", "-in", "text"]
    unlock = ["-passin", "env:KEELBOOT_PASSPHRASE"] if passphrase else []
    Path("text").write_text("keel")
    run(openssl, "pkey", "-in", key, *unlock, "-pubout", "-outform", "DER", "-out", "public.der",
        env=passphrase)
    run(*pkeyutl, "-sign", "-inkey", key, *unlock, "-out", "theirs", env=passphrase)
    message("verify", "public.der", "text", "theirs", env=library)
    message("sign", key, "text", "ours", env=library | passphrase)
    run(*pkeyutl, "-verify", "-pubin", "-inkey", "public.der", "-sigfile", "ours")


@pytest.mark.parametrize("level, passphrase", [(44, {}), (65, {}), (87, PASSPHRASE)])
def test_openssl_uses_our_keys(keelboot, openssl, library, level, passphrase):
    keelboot("keygen", "--type", f"mldsa{level}", "--key", "key.pem",
             *(["--password"] if passphrase else []), env=library | passphrase)
    cross_signatures(openssl, library, "key.pem", passphrase)


@pytest.mark.parametrize("level, form, encoding, passphrase", [
    (44, "seed-only", "PEM", {}),
    (65, "priv-only", "DER", {}),
    (87, "seed-priv", "PEM", PASSPHRASE),
    (44, "seed-priv", "DER", PASSPHRASE),
])
def test_we_use_openssls_keys(keelboot, openssl, library, level, form, encoding, passphrase):
    protection = ["-passout", "env:KEELBOOT_PASSPHRASE"] if passphrase else ["-nocrypt"]
    run(openssl, "genpkey", "-algorithm", f"ML-DSA-{level}", "-out", "made.pem")
    run(openssl, "pkcs8", "-topk8", "-in", "made.pem", "-outform", encoding, *protection,
        "-provparam", f"ml-dsa.output_formats={form}", "-out", "key", env=passphrase)
    cross_signatures(openssl, library, "key", passphrase)
    assert public_key(keelboot, "key", env=library | passphrase) == Path("public.der").read_bytes()
