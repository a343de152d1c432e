"""A slice of the fault sweep. scripts/test has built the bootloaders with --prepare."""
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COLUMNS = ("faults", "refused", "started", "crashed", "hung", "steered", "moved", "ran")


def glitch(*words, status=0):
    result = subprocess.run([ROOT / "scripts/glitch", "--no-build", "--jobs=1", *map(str, words)],
                            text=True, capture_output=True, timeout=600)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def counts(output, case):
    line = re.search(rf"(?m)^  {case} +([\d ]+)$", output)
    return dict(zip(COLUMNS, map(int, line[1].split())))


def assert_clean(found):
    assert found["faults"] > 50 and found["crashed"] > 0
    assert found["ran"] == found["moved"] == found["steered"] == 0


@pytest.mark.parametrize("core, build, case", [
    ("m4", "ed25519-small", "altered-payload"),
    ("m4", "ed25519-small", "rolled-back"),
    ("m4", "mldsa44-prepared", "raise"),
    ("rv32", "parts", "altered-signature"),
])
def test_no_skip_outside_the_kernels_passes_a_bad_image_or_moves_a_counter(core, build, case):
    found = counts(glitch(core, build, "--outside", "--case", case), case)
    assert found["faults"] > 10000
    assert_clean(found)


# What a skip could once do, and the sources in which it lay. The cases above cover the rest.
FINDINGS = {
    "misread-version": ("m4", "overwrite-otp", "old-version", "image/|policy/|verify/verify"),
    "floor-raised-too-far": ("m4", "overwrite-otp", "raise", "floors|otp_counter"),
    "write-into-a-verified-image": ("m4", "ed25519-small", "stale-running", "storage/area"),
    "stale-subject": ("m4", "ed25519-small", "stale-running", "verify/verify"),
    "view-over-the-state": ("rv32", "ed25519-small", "stale-running", "verify/verify"),
    "start-in-the-secondary-slot": ("m4", "direct", "stale-staged", "boot/boot|update/"),
    "too-few-parts": ("rv32", "parts", "altered-payload", "payload/parts_check"),
    "record-over-the-counter": ("m4", "sampled", "raise", "records|sample_check"),
    "standing-changed": ("m4", "retiring", "retire", "keyring"),
    "key-over-the-counter": ("m4", "locked", "stale-running", "records|decrypt/swaps"),
    "read-beyond-its-buffer": ("m4", "locked", "altered-ciphertext", "reader|gates|memory_driver"),
    "lock-left-open": ("m4", "locked", "genuine", "ports/"),
    "floor-of-another-image": ("m4", "two-images", "raise", "floors|state_counter"),
    "dependency-passed-over": ("m4", "two-images", "unmet-dependency", "boot/boot|policy"),
}


@pytest.mark.parametrize("core, build, case, source", FINDINGS.values(), ids=FINDINGS)
def test_no_finding_has_come_back(core, build, case, source):
    assert_clean(counts(glitch(core, build, "--outside", "--case", case, "--source", source), case))


@pytest.mark.parametrize("core, build, case, source", [
    ("m4", "p256-fast", "forged-p256-key-x", "jacobian/(fast|verify)"),
    ("m4", "p256-small", "forged-p256-key-x", "ecdsa/small"),
    ("rv32", "ed25519-small", "forged-ed25519-r-is-sb", "ed25519/small"),
    ("rv32", "ed25519-prepared", "forged-ed25519-r-is-sb", "crypto/blocks|sha2/fast"),
    ("m4", "mldsa44-prepared", "forged-mldsa44-z-is-0", "keccak/sponge|mldsa/(steps|prepared)"),
    ("m4", "rsa2048-prepared", "forged-rsa2048-block", "rsa/pss|sha2/fast"),
])
def test_no_forgery_has_come_back(core, build, case, source):
    output = glitch(core, build, "--case", case, "--source", source, "--samples=0")
    assert_clean(counts(output, case))


def test_a_stray_jump_into_the_hand_over_starts_nothing():
    found = counts(glitch("m4", "locked", "--model=jump", "--case=unsigned"), "unsigned")
    assert found["refused"] > 100
    assert_clean(found)


def test_only_kernels_put_a_word_of_a_refused_image_on_the_stack():
    output = glitch("m4", "ed25519-small", "direct", "--spills", "--case=altered-signature",
                    "--case=unknown-key")
    spillers = re.findall(r"spilt: \w+ (\S+)", output)
    assert spillers and all(each.startswith(("src/crypto/", "src/base/")) for each in spillers)


def test_rsa_is_forged_for_some_constant_unless_it_checks_its_work():
    case = "forged-rsa2048-block"
    words = ("--case", case, "--source", "crypto/rsa/(fast|verify|tally)")
    assert counts(glitch("m4", "unhardened-rsa", *words, status=1), case)["ran"] > 0
    assert_clean(counts(glitch("m4", "rsa2048-prepared", *words), case))


def test_no_skip_frees_the_commitment_of_an_mldsa_signature():
    case = "forged-mldsa44-z-is-0"
    found = counts(glitch("m4", "mldsa44-prepared", "--case", case, "--samples=0", "--one-in=3"),
                   case)
    assert found["faults"] > 5000
    assert_clean(found)


def test_without_the_hardening_faults_are_found_with_their_lines():
    output = glitch("m4", "unhardened", "--outside", "--case=altered-signature", status=1)
    assert counts(output, "altered-signature")["ran"] > 0
    assert re.search(r"(?m)^    ran: 0x\w+ src/\S+\.c:\d+", output)


@pytest.mark.parametrize("model", ["skip", "flip"])
def test_shortcuts_change_no_result(model):
    words = ("m4", "mldsa44-prepared", "--case=rolled-back", f"--model={model}", "--one-in=60")
    output = glitch(*words)
    assert counts(output, "rolled-back")["crashed"] > 0
    assert glitch(*words, "--no-shortcuts") == output


BOARD = ("--board", ROOT / "ports/boards/mps2-an386/board.ini",
         "--elf", ROOT / "build/boards/mps2-an386/bootloader.elf")


def test_a_boards_own_bootloader_is_swept():
    output = glitch(*BOARD, "--key", ROOT / "build/keys/development.pem", "--case=unsigned",
                    "--one-in=40")
    assert counts(output, "unsigned")["refused"] > 100


def test_a_key_that_the_bootloader_does_not_trust_sweeps_nothing():
    output = glitch(*BOARD, "--key", ROOT / "build/glitch/ed25519-1.pem", "--case=unsigned",
                    status=2)
    assert "a genuine image does not start" in output


def test_a_misspelt_name_is_not_a_clean_sweep():
    assert "the builds are" in glitch("m4", "ed25519-smal", status=2)
    assert "no case" in glitch("m4", "ed25519-small", "--case=rollback", status=2)
