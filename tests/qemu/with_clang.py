"""What Clang builds, without a warning, works as what GCC builds. scripts/test-clang runs this."""
import json
import re
import subprocess

import pytest

from machine import ROOT, Board
from test_returns import unguarded


@pytest.fixture(scope="module")
def board():
    board = Board("mps2-an386")
    board.folder = ROOT / "build/clang" / board.machine
    board.application = board.folder / "app.elf"
    subprocess.run(["cmake", "-S", ROOT / "tests/qemu/clang", "-B", board.folder, "-G", "Ninja",
                    f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/toolchains/cortex-m-clang.cmake",
                    f"-DKEELBOOT_TOOL={ROOT}/build/keelboot", "-DKEELBOOT_WERROR=ON",
                    f"-DBOARD={board.file}", f"-DKEY={ROOT}/build/keys/development.pem"],
                   check=True)
    subprocess.run(["cmake", "--build", board.folder], check=True)
    return board


@pytest.fixture
def keelboot(keelboot):
    keelboot.program = ROOT / "build/keelboot"
    return keelboot


def test_an_update_is_installed_and_a_forgery_is_not(board, sign, start):
    machine = start(board, board.flash(sign(board, "1.0.0"))).run()
    assert "app: version 1.0.0\n" in machine.settle()

    update = sign(board, "2.0.0")
    machine.stage(update[:-1] + bytes([update[-1] ^ 1]))
    assert "app: version 1.0.0\n" in machine.command("reset")
    machine.stage(update)
    assert "app: version 2.0.0, on trial" in machine.command("reset")
    assert "app: confirmed" in machine.command("confirm")
    assert "app: version 2.0.0\n" in machine.command("reset")


def test_every_return_is_guarded(board):
    assert unguarded(board.folder / "bootloader.elf") == []


def test_every_kernel_gives_the_known_answer(board, sign, start):
    image = sign(board, "1.0.0", program=board.folder / "selftest.elf")
    assert " 0 failed" in start(board, board.flash(image)).run().expect("selftest: ")


def test_cpp_objects_are_constructed(board, sign, start):
    image = sign(board, "1.0.0", program=board.folder / "objects.elf")
    assert "constructed\n" in start(board, board.flash(image)).run().settle()


def test_the_library_builds_for_a_core_without_atomic_instructions():
    folder = ROOT / "build/clang/m0plus"
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DKEELBOOT_CORE=m0plus",
                    f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/toolchains/cortex-m-clang.cmake",
                    f"-DKEELBOOT_TOOL={ROOT}/build/keelboot", "-DKEELBOOT_WERROR=ON"], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "keelboot_device"], check=True)
    needed = subprocess.check_output(["llvm-nm", "-u", folder / "src/libkeelboot_device.a"])
    assert b"memcpy" in needed and b"__atomic" not in needed


def test_a_bootloader_that_hides_its_key_links_and_boots():
    subprocess.run([ROOT / "scripts/glitch", "m4-clang", "locked", "--case=encrypted-update",
                    "--outside", "--one-in=200"], check=True)
    elf = ROOT / "build/glitch/locked/m4-clang/bootloader.elf"
    names = subprocess.check_output(["llvm-nm", elf])
    places = re.findall(rb"(?m)^(\w+) \w (?:kb_hidden_key|private_key)$", names)
    assert len(places) == 2 and places[0] == places[1]


def test_no_skip_gives_one_image_the_floors_of_another():
    subprocess.run([ROOT / "scripts/glitch", "m4-clang", "two-images", "--case=raise", "--outside",
                    "--source=boot/boot|verify/verify|floors"], check=True)


def test_the_bill_of_materials_names_clang(board):
    bill = json.loads((board.folder / "bootloader.cdx.json").read_text())
    assert "clang" in [tool["name"] for tool in bill["metadata"]["tools"]["components"]]
    assert ("libgcc" in [part["name"] for part in bill["components"]]) == (
        "libgcc.a(" in (board.folder / "bootloader.generated/link.map").read_text())
