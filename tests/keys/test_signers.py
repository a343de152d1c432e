"""`sign --board` signs as the board's devices check, and refuses what none of them would boot."""
from pathlib import Path

import pytest

TWO = "[policy]\nrequire = 2\n"
HYBRID = "[policy]\nrequire = ed25519 and mldsa44\n"


@pytest.mark.parametrize("extra, keys", [
    ("[verify]\nsignature = manifest\n", {"old": ""}),
    ("", {"root": "signature = manifest"}),
    ("", {"old": "hash = pure"}),
    ("[verify]\nhash = sha512\n", {"old": "hash = sha256"}),
    (TWO, {"old": "hash = sha512", "root": "signature = manifest"}),
    (HYBRID, {"old": "", "quantum": "hash = sha512"}),
])
def test_each_key_signs_as_its_section_says(product, extra, keys):
    product.describe(extra=extra, **keys)
    assert not product.keelboot(*product.sign_words(1, " ".join(keys))).stderr
    product.start("v1")


@pytest.mark.parametrize("extra, signers, options, reason", [
    (TWO, "old", (), "its signers do not meet `require = 2`"),
    (HYBRID, "old new", (), "`require = ed25519 and mldsa44`"),
    ("[policy]\nrequire = new\n", "old root", (), "`require = new`"),
    (TWO, "old new", ("--retire", "old"), "the signers that it does not retire"),
    ("[policy]\nupgrade = old and new\n", "old", ("--upgrade-policy",), "`upgrade = old and new`"),
    ("", "old", ("--sha", 512), "does not take Ed25519"),
    ("", "old", ("--pure",), "does not take"),
])
def test_what_no_device_would_boot_is_refused(product, extra, signers, options, reason):
    product.describe(extra=extra, old="retirable = yes", new="", quantum="")
    assert reason in product.keelboot.error(*product.sign_words(2, signers, *options))
    assert not Path("v2").exists()
    product.start(product.sign(1, "old new quantum"))
    if "--retire" not in options:
        product.refusal(product.sign_unchecked(2, signers, *options), running=1)


def test_keys_that_only_configure_names_are_counted(product):
    product.describe(extra=HYBRID)
    assert "do not meet" in product.keelboot.error(*product.sign_words(1, "old"))
    assert not product.keelboot(*product.sign_words(1, "old quantum")).stderr
    product.describe(old="")
    assert "only a development bootloader" in product.keelboot(*product.sign_words(1, "new")).stderr


def test_nothing_is_signed_without_the_keys_that_the_board_names(product):
    product.describe(old="")
    Path("old.pub").unlink()
    assert "old.pub: cannot read" in product.keelboot.error(*product.sign_words(1, "old"))


def test_signatures_are_still_collected_one_at_a_time(product):
    product.describe(extra=TWO, old="", root="")
    product.sign(1, "", "--key=old.pub", "--vector-to-sign", "digest")
    assert len(Path("v1").read_bytes()) == 32
    parts = []
    for name in "old", "root":
        words = product.sign_words(1, name, "--sig-out", f"{name}.sig")
        assert "do not meet" in product.keelboot(*words).stderr
        parts += ["--fix-sig", f"{name}.sig", "--fix-sig-pubkey", f"{name}.pub"]
    product.start(product.sign(1, "", *parts))


def test_a_manifest_is_not_exported_without_its_keys(product):
    product.describe(extra="[verify]\nsignature = manifest\n", old="")
    words = product.sign_words(1, "", "--vector-to-sign", "digest")
    assert "names its keys" in product.keelboot.error(*words)
