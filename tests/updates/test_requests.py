"""What an application asks for is what happens, and nothing else does."""
from pathlib import Path

import pytest
from devices import HEADER, MAGIC, REVERTING, SECTOR, STRATEGIES, WEAK, AnyOf, damaged

EITHER_SLOT = ["direct", "dual-bank", "ram-load"]
FLAG = b"\1" + b"\xff" * 7
ERROR_PAGE = b"HTTP/1.1 503 Service Unavailable\r\n\r\n"


@pytest.mark.parametrize("staging, offset", [("start", 0), ("either", 0), ("either", SECTOR),
                                             ("offset", SECTOR)])
@pytest.mark.parametrize("download", ["error page", "header only"])
def test_a_download_that_is_no_image_never_brings_back_the_parked_one(new_device, staging, offset,
                                                                      download):
    device = new_device(update=f"staging = {staging}\nallow-rollback = yes").ship()
    device.stage_as_mcuboot(Path(device.release(2)).read_bytes(), offset=offset)
    assert device.boot() == 2
    device.sim("confirm")
    assert device.boot() == 2

    junk = ERROR_PAGE if download == "error page" else Path(device.release(3)).read_bytes()[:HEADER]
    device.stage_as_mcuboot(junk, offset=offset)
    assert device.boot() == 2 and "refused" in device.report()
    assert device.boot() == 2 and device.operations() == 0


@pytest.mark.parametrize("strategy", ["swap", "overwrite", "direct"])
@pytest.mark.parametrize("bad, asking", [("app", ["--permanent"]), ("radio", ["--permanent"]),
                                         ("app", [])])
def test_no_cut_installs_a_part_of_a_refused_update(new_device, strategy, bad, asking):
    device = new_device(strategy, images=("app", "radio")).ship()
    for name in device.images:
        release = device.release(2, image=name, slot=1)
        device.sim("--image", name, *asking, "stage", damaged(release) if name == bad else release)
    for cut in device.cuts():
        assert device.boot() == 1, cut
        assert all(device.report(name).startswith("2.0.0, refused") for name in device.images), cut


@pytest.mark.parametrize("strategy", REVERTING)
def test_an_erased_trailer_is_no_confirmation(new_device, strategy):
    device = new_device(strategy, "counter = state").start_trial()
    trailer = device.slot(0) + (3 if strategy == "swap" else 8) * SECTOR
    device.erase(trailer, SECTOR)
    assert device.boot() == 1
    assert "security counter 1" in device.output


@pytest.mark.parametrize("strategy", REVERTING)
@pytest.mark.parametrize("trial_boots", [1, 3])
def test_a_fix_that_a_trial_downloads_over_its_way_back_is_installed(new_device, strategy,
                                                                     trial_boots):
    device = new_device(strategy, f"trial-boots = {trial_boots}").start_trial()
    idle = int(strategy == "swap")
    device.stage_as_mcuboot(Path(device.release(3, slot=idle)).read_bytes(), slot=idle)
    assert device.boot() == 3


@pytest.mark.parametrize("strategy", REVERTING)
def test_a_trial_that_has_lost_its_way_back_blocks_no_download(new_device, strategy):
    device = new_device(strategy).start_trial()
    idle = int(strategy == "swap")
    device.erase(device.slot(idle), 4 * SECTOR)
    assert device.boot() == 2
    device.sim("stage", device.release(3, slot=idle))
    assert device.boot() == 3


@pytest.mark.parametrize("strategy", REVERTING)
def test_an_image_that_failed_its_trial_does_not_replace_one_with_a_weak_cell(new_device, strategy):
    device = new_device(strategy).start_trial()
    assert device.boot() == 1
    device.set_condition(device.slot(0) + SECTOR, 8, WEAK)
    started = set()
    for seed in range(1, 13):
        device.sim("--seed", seed, "boot", status=AnyOf(0, 1))
        started.add(device.output.splitlines()[-1])
    assert "booted 1.0.0" in started and "booted 2.0.0" not in started


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("asking", [[], ["--permanent"]])
def test_a_refusal_without_a_state_area_is_over_after_one_boot(new_device, strategy, asking):
    device = new_device(strategy, state=strategy == "swap").ship()
    device.sim(*asking, "stage", damaged(device.release(2, slot=1)))
    assert device.boot() == 1 and device.report().startswith("2.0.0, refused")
    for _ in range(3):
        assert device.boot() == 1 and device.operations() == 0


@pytest.mark.parametrize("strategy", EITHER_SLOT)
@pytest.mark.parametrize("state", [True, False])
@pytest.mark.parametrize("asking", [[], ["--permanent"]])
def test_an_older_version_is_refused_with_or_without_a_state_area(new_device, strategy, state,
                                                                  asking):
    device = new_device(strategy, state=state)
    device.sim("program", device.release(5))
    assert device.boot() == 5
    device.sim(*asking, "stage", device.release(4, slot=1))
    assert device.boot() == 5 and device.report().startswith("4.0.0, refused")


@pytest.mark.parametrize("shares_sector", [False, True])
@pytest.mark.parametrize("asking", [[], ["--permanent"]])
def test_a_request_for_the_displaced_image_is_reported(new_device, shares_sector, asking):
    """The factory's `--confirm` leaves the trailer of a permanent request."""
    device = new_device("direct", "allow-rollback = yes")
    first = device.release(1, size=3500 if shares_sector else 1500)
    device.sim("program", first)
    device.poke(device.slot(1) - 24, FLAG + MAGIC)
    assert device.boot() == 1
    device.sim("--permanent", "stage", device.release(2, slot=1))
    for cut in device.cuts(tear="complete" if shares_sector else "partial"):
        assert device.boot() == 2, cut
        assert device.boot() == 2 and device.report() == "2.0.0, installed", cut
        device.sim(*asking, "stage", first)
        assert device.boot() == 2 and device.report().startswith("1.0.0, refused"), cut


@pytest.mark.parametrize("size", [1500, 3500], ids=["apart", "shares-sector"])
@pytest.mark.parametrize("asking", [[], ["--permanent"]])
@pytest.mark.parametrize("version", [1, 3])
def test_zephyrs_permanent_request_for_no_newer_version_is_reported(new_device, size, asking,
                                                                    version):
    """Version 3 is the displaced image, which has a confirmed trailer too."""
    device = new_device("direct", "allow-rollback = yes").ship()
    device.sim("--permanent", "stage", device.release(2, slot=1))
    assert device.boot() == 2
    for running, slot in ((3, 0), (4, 1)):
        device.sim(*asking, "stage", device.release(running, slot=slot, size=size))
        assert device.boot() == running
        device.sim("confirm")
        assert device.boot() == running
    assert device.boot() == 4 and device.report() == "4.0.0, installed" and not device.operations()

    device.stage_as_mcuboot(Path(device.release(version, size=size)).read_bytes(), slot=0)
    device.poke(device.slot(1) - 32, 2 * FLAG)
    assert device.boot() == 4 and device.report().startswith(f"{version}.0.0, refused")
    assert device.boot() == 4 and not device.operations()


def test_zephyrs_permanent_request_for_an_error_page_is_refused_with_its_set(new_device):
    device = new_device("direct", images=("app", "radio")).ship()
    device.stage_as_mcuboot(ERROR_PAGE)
    device.poke(device.slot(0, "radio") - 32, 2 * FLAG)
    device.sim("--image", "radio", "stage", device.release(2, image="radio", slot=1))
    device.boot()
    assert "refused" in device.report() and device.report("radio").startswith("2.0.0, refused")


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_request_with_a_torn_mark_hides_no_later_one(new_device, version):
    device = new_device("direct", "allow-rollback = yes")
    device.sim("program", device.release(2, size=3500))
    device.poke(device.slot(1) - 32, b"\x55" + FLAG[1:] + FLAG + MAGIC)
    assert device.boot() == 2
    device.sim("--permanent", "stage", device.release(3, slot=1))
    assert device.boot() == 3
    assert device.boot() == 3 and device.report() == "3.0.0, installed"
    device.sim("--permanent", "stage", device.release(version, size=3500))
    assert device.boot() == 3 and device.report().startswith(f"{version}.0.0, refused")


def test_a_displaced_image_that_a_probe_confirmed_stays_and_hides_no_other(new_device):
    device = new_device("direct", "allow-rollback = yes")
    device.sim("program", device.release(2))
    device.poke(device.slot(1) - 32, 2 * FLAG + MAGIC)
    assert device.boot() == 2
    device.sim("--permanent", "stage", device.release(3, slot=1))
    for _ in range(2):
        assert device.boot() == 3 and device.report() == "3.0.0, installed"
    device.stage_as_mcuboot(Path(device.release(1)).read_bytes(), slot=0)
    device.poke(device.slot(1) - 32, 2 * FLAG)
    assert device.boot() == 3 and device.report().startswith("1.0.0, refused")


@pytest.mark.parametrize("strategy, state", [("direct", True), ("ram-load", False)])
@pytest.mark.parametrize("setting, version, stays", [("", 6, True), ("yes", 6, False),
                                                     ("yes", 4, True)])
def test_a_newer_download_without_a_request_is_erased_if_the_board_says_so(new_device, strategy,
                                                                           state, setting, version,
                                                                           stays):
    device = new_device(strategy, setting and f"erase-unrequested = {setting}", state=state)
    device.sim("program", device.release(5))
    assert device.boot() == 5
    download = Path(device.release(version, slot=1)).read_bytes()
    device.poke(device.slot(1), download)
    assert device.boot() == 5
    left = device.file.read_bytes()[device.slot(1):][:len(download)]
    assert left == (download if stays else b"\xff" * len(download))
    assert device.boot() == 5 and device.operations() == 0

    device.sim("stage", device.release(7, slot=1))
    assert device.boot() == 7
    assert device.boot() == 5


def test_a_download_is_not_erased_beside_an_image_with_a_weak_cell(new_device):
    device = new_device("direct", "erase-unrequested = yes").ship()
    device.poke(device.slot(1), Path(device.release(2, slot=1)).read_bytes())
    device.set_condition(device.slot(0) + HEADER + 64, 8, WEAK)
    assert {device.boot("--seed", seed) for seed in range(3, 15)} == {1, 2}


@pytest.mark.parametrize("strategy", ["swap", "overwrite", "direct-no-trial"])
def test_other_strategies_refuse_to_erase_unrequested_downloads(new_device, quick, strategy):
    new_device(strategy, "erase-unrequested = yes")
    assert "erase-unrequested: only `direct`" in quick.error("layout", "--board", "board.ini")


@pytest.mark.parametrize("strategy", ["swap", "overwrite", "direct"])
def test_a_download_whose_erase_was_torn_displaces_nothing(new_device, strategy):
    """A swap could go back from it, unless the download has overwritten the way back."""
    device = new_device(strategy)
    running = 2 if strategy == "swap" else 1
    (device.start_trial if strategy == "swap" else device.ship)()
    device.stage_as_mcuboot(Path(device.release(3, slot=1)).read_bytes())
    device.set_condition(device.slot(1) + HEADER + 64, 8, WEAK)
    before = device.file.read_bytes()
    for seed in range(1, 9):
        device.file.write_bytes(before)
        assert device.boot("--seed", seed) == running
        assert device.report().startswith("3.0.0, refused")


def test_a_trial_does_not_go_back_to_an_image_whose_erase_was_torn(new_device):
    device = new_device("direct").start_trial()
    device.set_condition(device.slot(0) + HEADER + 64, 8, WEAK)
    before = device.file.read_bytes()
    for seed in range(1, 9):
        device.file.write_bytes(before)
        assert device.boot("--seed", seed) == 2 and device.report().startswith("2.0.0, on trial")


def test_a_download_in_place_of_a_patchwork_can_be_requested(new_device):
    device = new_device(update="skip-equal = yes").ship()
    device.stage_as_mcuboot(Path(device.release(2)).read_bytes())
    assert device.boot() == 2
    device.erase(device.slot(1), 5 * SECTOR)
    device.sim("stage", device.release(3, size=900))
    assert device.boot() == 3


def test_the_last_key_that_never_expires_cannot_be_retired(new_device, quick):
    quick("keygen", "--type", "ed25519", "--key", "spare.pem")
    device = new_device(board="calendar = rtc", more="[key dated]\nfile = key.pem\n"
                        "expires = 2031-01-01\n[key spare]\nfile = spare.pem\nretirable = yes")
    device.keys = []
    device.ship()
    sign = ["sign", "-H", HEADER, "--pad-header", "-S", 0, "firmware"]
    quick(*sign, "--key", "key.pem", "-v", "2.0.0", "--retire", "spare.pem", "order.bin")
    device.sim("--permanent", "stage", "order.bin")
    device.boot("--date", "2030-01-01")
    assert "retired: [key spare]" not in device.output

    quick(*sign, "--key", "spare.pem", "-v", "3.0.0", "late.bin")
    device.sim("stage", "late.bin")
    assert device.boot("--date", "2032-01-01") == 3


def test_a_small_download_at_the_start_wins_over_a_whole_one_behind_it(new_device):
    device = new_device().ship()
    device.sim("--permanent", "stage", device.release(2, size=500))
    assert device.boot() == 2
    device.sim("stage", device.release(3, size=500))
    device.stage_as_mcuboot(Path(device.release(4, size=500)).read_bytes())
    assert device.boot() == 4


def test_a_refusal_during_a_trial_does_not_lend_its_version_to_the_trial(new_device):
    device = new_device().start_trial()
    device.stage_as_mcuboot(Path(damaged(device.release(3))).read_bytes())
    assert device.boot() == 2 and device.report().startswith("3.0.0, refused")
    device.sim("confirm")
    assert device.boot() == 2 and device.report() == "2.0.0, installed"


def test_a_device_with_nothing_to_run_takes_an_image_that_otp_has_no_room_for(new_device):
    device = new_device("overwrite", "counter = otp", more="otp = 16 at 0x2c00").ship()
    device.sim("stage", device.release(2))
    assert device.boot() == 1 and "no room" in device.report()
    device.sim("stage", device.release(2))
    device.erase(device.slot(0), SECTOR)
    assert device.boot() == 2
