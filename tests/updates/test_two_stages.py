"""A board with [stages] in the tool and the simulator. Builds are stand-ins with nameplates."""
import hashlib
import re
import struct
import subprocess
from pathlib import Path

import pytest
from devices import WEAK

LAYOUTS = Path(__file__).parents[1] / "layouts"
BOARD = """
[board]
core = m4
ram = 64K at 0x20000000
shared = 256 at 0x2000ff00
watchdog = kb_nrf51_watchdog
lock = kb_nrf52_write_protect
protects = bootloader-lock, state-lock
[stages]
first = 4K at 0
record = 4K at 0x1000
second-copy = 8K at 0x4000
version = {version}
{stages}
[bootloader]
code = 8K at 0x2000
watchdog-ms = 1000
[flash]
driver = kb_nrf51_flash
address = 0
sectors = 32 x 4K
write-size = 4
[update]
strategy = swap
state = 8K at 0x6000
counter = state
[image]
primary = 40K at 0x8000
secondary = 44K at 0x12000
"""
COPIES = {"": 0x2000, "second-copy": 0x4000}


class Device:
    def __init__(self, keelboot):
        self.keelboot, self.boards = keelboot, []
        for name, kind in ("a", "ed25519"), ("b", "ed25519"), ("pq", "mldsa44"):
            keelboot("keygen", "--type", kind, "--key", f"{name}.pem")

    def build(self, name, version, keys, stages="", more="", edit=("", ""), edit_too=("", "")):
        text = BOARD.format(version=version, stages=stages).replace(*edit).replace(*edit_too) + more
        Path(f"{name}.ini").write_text(
            text + "".join(f"\n[key {key}]\nfile = {key}.pem\n" for key in keys))
        for copy, address in COPIES.items():
            self.keelboot("configure", "--board", f"{name}.ini", "generated",
                          *(["--stage", copy] if copy else []))
            plate = re.search(r"nameplate = \{(.*?)\n\};", Path("generated/config.c").read_text(),
                              re.S)[1]
            numbers = [int(word, 0) for word in re.findall(r"\b(0x\w+|\d+)U?\b", plate)]
            numbers += [0] * (55 - len(numbers))
            build = struct.pack("<II56x4s16BBBHI3Bx32I", 0x20001000, address + 0x101, b"kbn\1",
                                *numbers)
            Path(f"{name}{copy}.bin").write_bytes(build.ljust(1500, b"\xa5"))
        self.boards.append(f"{name}.ini")

    def application(self, version, *keys, board="old.ini", options=()):
        Path("app.bin").write_bytes(struct.pack("<II", 0x20001000, 0x8209).ljust(900, b"\x5a"))
        self.keelboot("sign", "--board", board, *(f"--key={key}.pem" for key in keys), "--version",
                      version, "--security-counter", version, *options, "app.bin", f"{version}.bin")
        return f"{version}.bin"

    def signing(self, name, version, application, key="a", replaces="old"):
        return ["sign", "--board", f"{name}.ini", "--replaces", f"{replaces}.ini", "--key",
                f"{key}.pem", "--version", version, "--application", application, "--second-copy",
                f"{name}second-copy.bin", f"{name}.bin", "update.bin"]

    def sim(self, *words, **options):
        return self.keelboot("sim", "--flash", "device.bin", "--board", self.boards[0],
                             *(f"--successor={board}" for board in self.boards[1:]), *words,
                             **options).stdout

    def offer(self, file="update.bin"):
        self.sim("stage", file)
        return self.sim("boot")

    def keep(self, file="update.bin"):
        assert "on trial" in self.offer(file)
        self.sim("confirm")
        return self.sim("boot")


@pytest.fixture
def device(keelboot):
    return Device(keelboot)


def test_a_companion_with_a_torn_header_is_refused(device, quick):
    flash_size, write_size = 112 << 10, 4
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["b"])
    device.sim("program", device.application(5, "a"))
    device.sim("boot")
    quick(*device.signing("new", 2, device.application(6, "b")), "--together")
    device.sim("stage", "update.bin")
    torn = bytearray(Path("device.bin").read_bytes())
    build_number = torn.index(Path("update.bin").read_bytes()) + 24
    torn[flash_size + build_number // write_size] = WEAK
    for seed in range(1, 17):
        Path("device.bin").write_bytes(torn)
        output = device.sim("--seed", seed, "boot")
        assert "refused" in output and "booted 5.0.0" in output


def test_a_change_of_scheme_carries_the_counter_and_then_settles(device, keelboot):
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["pq"])
    device.sim("program", device.application(5, "a"))
    device.sim("boot")
    assert "would refuse this application" in keelboot.error(*device.signing("new", 2, "5.bin"))

    keelboot(*device.signing("new", 2, device.application(4, "pq")), "--together")
    device.sim("stage", "update.bin")
    device.sim("boot", status=1)
    output = device.sim("boot")
    assert "2.0.0, reverted: the security counter is below" in output and "booted 5.0.0" in output

    keelboot(*device.signing("new", 2, device.application(6, "pq")), "--together")
    output = device.keep()
    assert "bootloader: 2.0.0, in its second copy" in output and "security counter 6" in output
    assert "flash: 0 operations" in device.sim("boot")
    assert "7.0.0, refused" in device.offer(device.application(7, "a"))


def test_old_foreign_unsigned_and_altered_bootloaders_are_refused(device, keelboot):
    device.build("old", "2.0.0", ["a"])
    device.sim("program", device.application(1, "a"))
    other = ("[image]", "[image]\nvendor = example.com")
    for reason, version, key, edit in (("not newer", "2.0.0", "a", ("", "")),
                                       ("another board", "3.0.0", "a", other),
                                       ("not trusted", "3.0.0", "b", ("", ""))):
        device.build("supposed", "1.0.0", [key], edit=edit)
        device.build("new", version, ["a"], edit=edit)
        keelboot.error(*device.signing("new", version, "1.bin", key))
        keelboot(*device.signing("new", version, device.application(9, "a", board="new.ini"), key,
                                 "supposed"))
        assert re.search(f"bootloader: last update: {version}, refused: .*{reason}", device.offer())

    keelboot(*device.signing("new", 3, "1.bin"))
    good = Path("update.bin").read_bytes()
    end = 32 + struct.unpack_from("<I", good, 12)[0]
    unsigned = good[:end] + struct.pack("<HH", 0x6907, 40) + good[end + 4:end + 40]
    for reason, image in ("not signed", unsigned), ("altered", good[:2500] + b"!" + good[2501:]):
        Path("bad.bin").write_bytes(image)
        assert re.search(f"bootloader: last update: 3.0.0, refused: .*{reason}",
                         device.offer("bad.bin"))
    assert "bootloader: 3.0.0" in device.keep()


def test_a_bootloader_of_the_same_version_is_not_newer(device, keelboot):
    device.build("old", "2.0.0", ["a"])
    device.build("supposed", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["a"])
    device.sim("program", device.application(1, "a"))
    keelboot(*device.signing("new", 2, "1.bin", replaces="supposed"))
    assert "the bootloader is not newer than the one that runs" in device.offer()


def test_a_signed_image_with_its_copies_exchanged_is_refused(device, keelboot):
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["a"])
    device.sim("program", device.application(1, "a"))
    keelboot(*device.signing("new", 2, "1.bin"))
    good = Path("update.bin").read_bytes()
    start, protected, size = struct.unpack_from("<HHI", good, 8)
    middle, end = start + size // 2, start + size
    signed = good[:start] + good[middle:end] + good[start:middle] + good[end:end + protected]
    Path("digest").write_bytes(hashlib.sha256(signed).digest())
    signature = subprocess.run("openssl pkeyutl -sign -rawin -inkey a.pem -in digest".split(),
                               check=True, capture_output=True).stdout
    tlvs = good[len(signed):-len(signature)].replace(hashlib.sha256(good[:len(signed)]).digest(),
                                                     Path("digest").read_bytes())
    Path("update.bin").write_bytes(signed + tlvs + signature)
    assert "does not hold a bootloader for each of the two copies" in device.offer()


def test_a_bootloader_needs_an_application_to_confirm_it(device, keelboot):
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["a"])
    keelboot(*device.signing("new", 2, device.application(1, "a")))
    device.sim("stage", "update.bin")
    assert "no application is there that could confirm" in device.sim("boot", status=1)


def test_a_bootloader_is_refused_beside_a_further_image(device, keelboot):
    radio = "[image radio]\nprimary = 4K at 0x1d000\nsecondary = 8K at 0x1e000\n"
    for name, version in ("old", "1.0.0"), ("new", "2.0.0"):
        device.build(name, version, ["a"], more=radio, edit=("[image]", "[image app]"))
    for image, version in ("app", 1), ("radio", 2):
        file = device.application(version, "a", options=("--image", image))
        device.sim("--image", image, "program", file)
    keelboot(*device.signing("new", 2, "1.bin"))
    device.sim("--image", "radio", "stage",
               device.application(3, "a", options=("--image", "radio")))
    assert "cannot be requested together with further images" in device.offer()


def test_neither_kind_of_image_passes_for_the_other(device, keelboot):
    device.build("old", "1.0.0", ["a", "b"], "signers = b", "[policy]\nrequire = a")
    device.build("new", "2.0.0", ["a"])
    device.application(1, "a")
    assert "`signers`" in keelboot.error(*device.signing("new", 2, "1.bin"))
    device.build("supposed", "1.0.0", ["a"])
    keelboot(*device.signing("new", 2, "1.bin", replaces="supposed"))
    device.sim("program", "update.bin")
    assert "not bootable" in device.sim("boot", status=1)

    device.sim("program", "1.bin")
    assert "bootloader: last update: 2.0.0, refused" in device.offer()
    by_wrong_key = device.application(2, "b", board="new.ini")
    assert "image 0: last update: 2.0.0, refused" in device.offer(by_wrong_key)
    keelboot(*device.signing("new", 2, "1.bin", "b"))
    assert "bootloader: 2.0.0" in device.keep()


def test_a_companion_is_the_one_that_was_signed_for(device, keelboot):
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["a"])
    device.sim("program", device.application(1, "a"))
    keelboot(*device.signing("new", 2, device.application(2, "a")), "--together")
    other = Path(device.application(3, "a")).read_bytes()
    both = Path("update.bin").read_bytes()
    for image in other + both[len(other):], both[-len(other) % 8 + len(other):]:
        Path("bad.bin").write_bytes(image)
        output = device.offer("bad.bin")
        assert "did not come with the application" in output and "booted 1.0.0" in output


def test_a_retired_key_stays_retired_under_another_number(device, keelboot):
    retirable = "[verify]\nretirable = yes"
    device.build("old", "1.0.0", ["a", "b"], more=retirable)
    device.build("forgetful", "2.0.0", ["b", "a"])
    device.build("new", "3.0.0", ["b", "a"], more=retirable)
    device.sim("program", device.application(1, "b", options=["--retire", "a.pem"]))
    assert "retired: [key a]" in device.sim("boot")

    keelboot(*device.signing("new", 3, "1.bin", "a"))
    assert "3.0.0, refused" in device.offer()
    keelboot(*device.signing("forgetful", 2, "1.bin", "b"))
    assert "would trust a key that the device has retired" in device.offer()
    keelboot(*device.signing("new", 3, "1.bin", "b"))
    assert "retired: [key a]" in device.offer()
    assert re.search(r"reverted.*retired: \[key a\]", device.sim("boot"), re.S)
    assert "retired: [key a]" in device.keep()
    assert "has retired" in device.offer(device.application(2, "a", board="new.ini"))


def test_a_decrypting_bootloader_travels_encrypted_and_both_keys_are_hidden(device, keelboot):
    keelboot("keygen", "--type", "x25519", "--key", "device.pem")
    decrypts = "[decrypt]\nmethod = x25519\nkey = device.pem"
    device.build("old", "1.0.0", ["a"], more=decrypts)
    device.build("new", "2.0.0", ["pq"], more=decrypts)
    assert sorted(re.findall(r"\{kb_nrf52_hide, (\w+), 0x1000\}", Path(
        "generated/config.c").read_text())) == ["0x00003000", "0x00005000"]

    encrypt = ["--encrypt", "device.pem"]
    device.sim("program", device.application(1, "a", options=[*encrypt, "--clear"]))
    device.application(2, "pq", options=encrypt)
    signing = [*device.signing("new", 2, "2.bin"), "--together"]
    assert "never written in the clear" in keelboot.error(*signing, "--clear")
    assert "sign it with those too" in keelboot.error(*signing, *encrypt)
    device.application(2, "pq", "a", options=encrypt)
    keelboot(*signing, *encrypt)
    assert b"\xa5" * 16 not in Path("update.bin").read_bytes()
    assert "booted 2.0.0" in device.offer()
    assert "booted 1.0.0" in device.sim("boot")
    assert "bootloader: 2.0.0" in device.keep()


def test_with_no_way_back_the_successor_goes_on_starting_its_application(device, keelboot):
    device.build("old", "1.0.0", ["a"])
    device.build("new", "2.0.0", ["pq"])
    keelboot(*device.signing("new", 2, device.application(2, "pq")), "--together")
    for output in device.offer(), device.sim("boot"), device.sim("boot"):
        assert "bootloader: last update: 2.0.0, on trial" in output and "booted 2.0.0" in output
    device.sim("confirm")
    assert "bootloader: last update: 2.0.0, installed" in device.sim("boot")


def test_a_probe_that_erases_the_successor_leaves_a_device_that_boots(device, keelboot):
    device.build("old", "1.0.0", ["a", "b"], more="[verify]\nretirable = yes")
    device.build("new", "2.0.0", ["b", "a"], more="[verify]\nretirable = yes")
    device.sim("program", device.application(1, "b", options=["--retire", "a.pem"]))
    device.sim("boot")
    keelboot(*device.signing("new", 2, "1.bin", "b"))
    device.offer()
    device.sim("confirm")
    device.sim("boot", "--cut", 5, status=3)  # in the record's erase, once it has been kept
    memory = bytearray(Path("device.bin").read_bytes())
    memory[0x3000:0x5000] = b"\xff" * 0x2000  # the file begins with the record
    Path("device.bin").write_bytes(memory)
    output = device.sim("boot")
    assert "bootloader: 1.0.0" in output and "2.0.0, reverted" in output
    assert "retired: [key a]" in output


@pytest.mark.parametrize("old, new, message", [
    ("watchdog-ms = 1000", "", "to end a new bootloader that hangs"),
    ("lock = kb_nrf52_write_protect", "", "locked anew at each boot"),
    ("kb_nrf52_write_protect", "kb_stm32l4_require_frozen_wrp", "writing its successor"),
    ("protects = bootloader-lock,", "protects =", "rests on bootloader-lock"),
    ("= swap", "= overwrite", "use swap, direct or ram-load"),
    ("8K at 0x4000", "4K at 0x4000", "the size of `code`"),
    ("4K at 0x1000", "4K at 0x6000", "overlaps"),
    ("8K at 0x6000", "8K at 0x4000 in flash", "second-copy: this overlaps"),
    ("4K at 0x1000", "2K at 0x1000", "whole sectors"),
    ("core = m4", "core = m0plus\nvtor = no", "move its vector table"),
])
def test_a_board_that_cannot_have_two_stages_is_told_why(keelboot, old, new, message):
    Path("board.ini").write_text(BOARD.format(version=1, stages="").replace(old, new))
    assert message in keelboot.error("configure", "--board", "board.ini", "--stage=first", "out")


STAGES = """
[flash boot]
address = 0x10000000
sectors = 6 x 512
write-size = 8
[bootloader]
code = 1K at 0x10000400
[stages]
first = 512 at 0x10000000
record = 512 at 0x10000200
second-copy = 1K at 0x10000800
version = 1.0.0
"""


@pytest.mark.parametrize("layout, cuts", [("swap-stages", 2), ("direct-two-images", 1),
                                          ("ram-load", 1), ("swap-encrypted", 1),
                                          ("swap-bytes-erased-0", 1)])
def test_no_power_cut_in_a_bootloader_update_does_harm(quick, layout, cuts):
    text = (LAYOUTS / f"{layout}.ini").read_text()
    Path("board.ini").write_text(text if "[stages]" in text else text + STAGES)
    for manner in ["--search", cuts], ["--one-in", 1000]:
        result = quick("torture", "--board=board.ini", "--bootloader", *manner)
        assert "survived" in result.stdout
