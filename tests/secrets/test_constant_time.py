"""No branch and no address depends on a secret. secrets.h says how that is shown."""
import hashlib
import re
import subprocess

import pytest
from suite.system import CORES, OUTPUT, ROOT

PROGRAM = ROOT / "build/host/tests/secrets/secrets"
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=9", "--expensive-definedness-checks=yes"]


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("subject", ["boot", "decryption", "macs", "mldsa", "qdsa"])
def test_no_branch_or_address_depends_on_a_secret(keelboot, subject):
    if subject == "decryption":
        keelboot("keygen", "--type", "rsa2048", "--key", "rsa.pem")
    result = run(*VALGRIND, PROGRAM, subject)
    assert result.returncode == 0, result.stderr


def test_a_branch_on_a_secret_is_caught():
    result = run(*VALGRIND, PROGRAM, "leak")
    assert result.returncode == 9 and "uninitialised" in result.stderr


def test_the_mldsa_signer_leaves_nothing_on_the_stack():
    result = run(PROGRAM, "mldsa-residue")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("mac", ["chaskey12", "poly1305", "hmac-sha256", "aes128ctr"])
def test_the_kernels_of_a_mac_take_the_same_cycles_for_any_message(tmp_path, core, mac):
    """Valgrind sees no assembly. The message mixes with the key, so it stands for a secret."""
    counts = set()
    for message in bytes(300), b"\xff" * 300, hashlib.shake_128().digest(300):
        (tmp_path / "message").write_bytes(message)
        result = run(OUTPUT / "meter", core, OUTPUT / core / f"{mac}-fast.elf", "bench_hash",
                     f"@{tmp_path}/message", "300", "out:32")
        assert result.returncode == 0, result.stderr
        counts.add(re.search(r"instructions=\d+ cycles=\d+", result.stdout)[0])
    assert len(counts) == 1
