"""No branch and no address depends on a secret. secrets.h says how that is shown."""
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).resolve().parents[2] / "build/host/tests/secrets/secrets"
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=9", "--expensive-definedness-checks=yes"]


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("subject", ["boot", "decryption", "macs", "mldsa", "qdsa"])
def test_no_branch_or_address_depends_on_a_secret(subject):
    result = run(*VALGRIND, PROGRAM, subject)
    assert result.returncode == 0, result.stderr


def test_a_branch_on_a_secret_is_caught():
    result = run(*VALGRIND, PROGRAM, "leak")
    assert result.returncode == 9 and "uninitialised" in result.stderr


def test_the_mldsa_signer_leaves_nothing_on_the_stack():
    result = run(PROGRAM, "mldsa-residue")
    assert result.returncode == 0, result.stdout
