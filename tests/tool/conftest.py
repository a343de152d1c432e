import subprocess
from pathlib import Path

import pytest

from images import BASIC, FIRMWARE, Image

ALGORITHMS = {
    "ed25519": "ED25519",
    "other": "ED25519",
    "x25519": "X25519",
    "p256": "EC -pkeyopt ec_paramgen_curve:P-256",
    "p384": "EC -pkeyopt ec_paramgen_curve:P-384",
    "rsa2048": "RSA -pkeyopt rsa_keygen_bits:2048",
    "rsa3072": "RSA -pkeyopt rsa_keygen_bits:3072",
}


@pytest.fixture(scope="session")
def openssl():
    def run(*words):
        return subprocess.run(["openssl", *words], check=True, capture_output=True).stdout
    return run


@pytest.fixture(scope="session")
def key(tmp_path_factory, openssl):
    """The path of a key that OpenSSL makes when it is first asked for."""
    folder = tmp_path_factory.mktemp("keys")

    def path_of(name, public=False):
        path = folder / f"{name}.pem"
        if not path.exists():
            openssl("genpkey", "-algorithm", *ALGORITHMS[name].split(), "-out", path)
            openssl("pkey", "-in", path, "-pubout", "-out", path.with_suffix(".pub"))
        return path.with_suffix(".pub") if public else path
    return path_of


class Signing:
    """Signs the file `app` into `out.bin` with ordinary options, which later ones override."""

    def __init__(self, keelboot, key):
        self.keelboot, self.key = keelboot, key
        Path("app").write_bytes(FIRMWARE)

    def words(self, *options, keys=("ed25519",), basic=BASIC, output="out.bin"):
        return ["sign", *(f"--key={self.key(name)}" for name in keys), *basic, *options, "app",
                output]

    def run(self, *options, **choices):
        return self.keelboot(*self.words(*options, **choices))

    def __call__(self, *options, **choices):
        self.run(*options, **choices)
        return Image("out.bin")

    def error(self, *options, **choices):
        before = {path: path.stat().st_mtime_ns for path in Path().iterdir()}
        message = self.keelboot.error(*self.words(*options, **choices))
        assert {path: path.stat().st_mtime_ns for path in Path().iterdir()} == before
        return message


@pytest.fixture
def sign(keelboot, key):
    return Signing(keelboot, key)
