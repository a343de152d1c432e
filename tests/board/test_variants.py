"""With no `variant`, a board gets the fastest verifier and hash that fit, and is told which."""
import re

import pytest

LATER_STATE = ("8K at 0x08008000", "16K at 0x0800c000")


def configured(keelboot, folder, *keys):
    said = keelboot("configure", "--board", "board.ini", "--key", "key.pem", *keys, "out").stdout
    config = (folder / "out/config.c").read_text()
    return said, set(re.findall(r"kb_(?:ed25519|sha256)_(?:fast|small|prepared|compact)", config))


@pytest.mark.parametrize("code, variant, hash_variant", [
    (36, "prepared", "fast"), (30, "fast", "fast"), (23, "small", "fast"), (12, "small", "small")])
def test_the_choice_follows_the_room(keelboot, board, tmp_path, code, variant, hash_variant):
    board("code = 32K", f"code = {code}K", *LATER_STATE)
    said, symbols = configured(keelboot, tmp_path)
    assert symbols == {f"kb_ed25519_{variant}", f"kb_sha256_{hash_variant}"}
    assert f"`variant = {variant}` and `hash-variant = {hash_variant}`" in said


def test_features_and_further_keys_take_their_share(keelboot, board, tmp_path):
    board("code = 32K", "code = 38K", LATER_STATE[0], "20K at 0x0800a000",
          extra="[recovery]\nstream = uart\n[audit]\nsize = 12K\n")
    assert "kb_ed25519_fast" in configured(keelboot, tmp_path)[1]

    board("code = 32K", "code = 33K", *LATER_STATE)
    keelboot("keygen", "--type", "ed25519", "--key", "other.pem")
    assert "kb_ed25519_fast" in configured(keelboot, tmp_path, "--key", "other.pem")[1]


def test_a_variant_that_is_named_is_kept_and_nothing_is_said(keelboot, board, tmp_path):
    board("code = 32K", "code = 8K", extra="[verify]\nvariant = prepared\n")
    assert configured(keelboot, tmp_path) == ("", {"kb_ed25519_prepared", "kb_sha256_fast"})


@pytest.mark.parametrize("tcm, hash_variant", [("", "compact"),
                                               ("tcm = 16K at 0x10000000", "fast")])
def test_the_unrolled_hash_runs_only_from_ram_on_a_raised_clock(keelboot, board, tmp_path, tcm,
                                                                hash_variant):
    board("[bootloader]", f"speed = my_speed\n[bootloader]\n{tcm}")
    assert f"kb_sha256_{hash_variant}" in configured(keelboot, tmp_path)[1]


def test_a_hash_that_the_cryptocell_lacks_stays_in_software(keelboot, board, tmp_path):
    board(extra="[verify]\nhash = sha256, sha512\nhash-engine = cc310\n")
    configured(keelboot, tmp_path)
    config = (tmp_path / "out/config.c").read_text()
    assert "&kb_sha256_cc310" in config and "kb_sha512_cc310" not in config
