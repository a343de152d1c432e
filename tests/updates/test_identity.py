"""An image runs only where it was made for, and a missing one is named."""
import pytest
from devices import HEADER

CORTEX_M = "core = m4"
RADIO = "5b1f0c1e-7a52-4c39-9d0e-2f6a8b3c4d71"


@pytest.mark.parametrize("rules", ["", "rules = version", "rules = vectors"])
@pytest.mark.parametrize("signed", ["for the board", "plainly"])
def test_an_image_for_the_other_slot_is_not_started(new_device, rules, signed):
    device = new_device("direct", rules, board=CORTEX_M).ship()
    wrong = device.plain_release(2, device.home(0)) if signed == "plainly" else device.release(2)
    device.sim("stage", wrong)
    assert device.boot() == 1 and "refused" in device.report()
    device.sim("stage", device.plain_release(3, device.home(1)))
    assert device.boot() == 3


@pytest.mark.parametrize("strategy", ["swap", "overwrite", "direct"])
@pytest.mark.parametrize("made_for, sent_as", [("radio", "app"), ("app", "radio")])
def test_one_image_is_not_installed_as_another(new_device, strategy, made_for, sent_as):
    device = new_device(strategy, "counter = state", ("app", "radio"), board=CORTEX_M).ship()
    device.sim("--image", sent_as, "stage", device.plain_release(9, device.home(1, made_for)))
    assert device.boot() == 1 and device.report(sent_as).startswith("9.0.0, refused")
    device.sim("--image", sent_as, "stage", device.release(2, image=sent_as, slot=1))
    device.boot()
    assert device.report(sent_as).startswith("2.0.0") and "refused" not in device.report(sent_as)


@pytest.mark.parametrize("images, made_for, options, verdict", [
    (("app", "radio"), None, [], "on trial"),
    (("app", "fonts", "radio"), None, [], "which slot it is for"),
    (("app", "fonts", "radio"), "fonts", ["--cid", RADIO], "refused"),
    (("app", "fonts", "radio"), None, ["--cid", RADIO], "on trial")])
def test_data_without_an_address_must_be_told_from_the_other_images(
        new_device, keelboot, images, made_for, options, verdict):
    device = new_device(images=images, board=CORTEX_M,
                        more=f"class = {RADIO}" * bool(options)).ship()
    firmware = device.firmware(2, device.home(0, made_for) if made_for else 0x40000000)
    keelboot("sign", "--key", "key.pem", "-v", 2, "-H", HEADER, "--pad-header", "-S", 0, *options,
             firmware, "data")
    device.sim("--image", "radio", "stage", "data")
    assert device.boot() == 1 and verdict in device.report("radio")


@pytest.mark.parametrize("strategy", ["swap", "overwrite", "direct", "ram-load"])
def test_the_others_boot_and_update_without_an_optional_image(new_device, strategy):
    device = new_device(strategy, images=("app", "fonts"), more="optional = yes")
    device.sim("--image", "app", "program", device.release(1))
    assert device.boot() == 1
    device.sim("--image", "app", "--permanent", "stage", device.release(2, slot=1))
    assert device.boot() == 2
    device.sim("--image", "fonts", "--permanent", "stage", device.release(7, image="fonts", slot=1))
    assert device.boot() == 2 and device.report("fonts") == "7.0.0, installed"


def test_a_missing_image_that_is_not_optional_is_named(new_device):
    device = new_device(images=("app", "fonts"))
    device.sim("--image", "app", "program", device.release(1))
    device.sim("boot", status=1)
    assert "image 1" in device.output or "fonts" in device.output


def test_an_optional_image_that_lacks_what_it_needs_stops_no_other(new_device):
    device = new_device(images=("app", "fonts"), more="optional = yes")
    device.sim("--image", "app", "program", device.release(1))
    device.sim("--image", "fonts", "program", device.release(1, "-d", "(0,2.0.0)", image="fonts"))
    assert device.boot() == 1
