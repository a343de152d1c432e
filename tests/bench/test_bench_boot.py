"""The measurement of a whole boot: it repeats, and it notices a bootloader that does wrong."""
import subprocess

import pytest
from suite.boots import bootloaders
from suite.system import OUTPUT

LOADER = next(loader for loader in bootloaders() if loader.name == "boot-ed25519")
ELF = OUTPUT / "m4/boot-ed25519.elf"
IMAGE = LOADER.image(1004)

pytestmark = pytest.mark.skipif(not ELF.exists(),
                                reason="run scripts/bench --prepare m4 boot-ed25519")


def measure(image, *options, signature_at=None):
    offset = LOADER.signature_offset(1004) if signature_at is None else signature_at
    return subprocess.run([OUTPUT / "measure-boot", "m4", ELF, LOADER.folder / "board.ini", image,
                           f"--signature-at={offset}", *options], capture_output=True, text=True)


def test_figures_repeat_and_agree_with_each_other():
    first, second = (measure(IMAGE, "--update", LOADER.update(1004)) for _ in range(2))
    assert first.returncode == 0 and first.stdout == second.stdout
    figures = {word.split("=")[0]: int(word.split("=")[1]) for word in first.stdout.split()}
    assert 0 < figures["boot_gap"] < figures["cycles"] < figures["first_cycles"]
    assert figures["install_bytes"] >= 2 * figures["image"] and figures["install_erases"] >= 2


def test_a_flipped_bit_that_is_not_refused_fails_the_row(tmp_path):
    padded = tmp_path / "padded.bin"
    padded.write_bytes(IMAGE.read_bytes() + bytes(8))
    result = measure(padded, signature_at=IMAGE.stat().st_size)
    assert result.returncode == 1 and "a flipped signature bit runs" in result.stderr


def test_a_refusal_for_another_reason_fails_the_row():
    result = measure(IMAGE, signature_at=0)
    assert result.returncode == 1 and "there is no image header" in result.stderr


def test_an_update_that_is_not_installed_fails_the_row(tmp_path):
    cut = tmp_path / "cut.bin"
    cut.write_bytes(LOADER.update(1004).read_bytes()[:-8])
    result = measure(IMAGE, "--update", cut)
    assert result.returncode == 1 and "install: the jump" in result.stderr


@pytest.mark.parametrize("key_type", ["p256", "mldsa44"])
def test_only_a_seed_lets_the_seeded_tool_run_and_settles_its_keys(tmp_path, key_type):
    def keygen(name, **environment):
        subprocess.run([OUTPUT / "keelboot-seeded", "keygen", "--type", key_type, "--key",
                        tmp_path / name], env=environment, capture_output=True)
        return (tmp_path / name).exists() and (tmp_path / name).read_bytes()

    assert not keygen("unseeded")
    assert (keygen("a", KEELBOOT_BENCH_SEED="1") == keygen("b", KEELBOOT_BENCH_SEED="1")
            != keygen("c", KEELBOOT_BENCH_SEED="2"))
