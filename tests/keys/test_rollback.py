"""No board goes back to an older version unless its file asks for that."""
import json
import re
import struct
from pathlib import Path

import pytest

PRODUCTION = ("configure", "--board", "board.ini", "--production", "out")
STATELESS = ("= swap\nstate = 8K at 0x08004000", "= overwrite")


@pytest.mark.parametrize("lines", ["", "rules = none", "rules = address", "counter = state"])
def test_a_board_with_a_state_area_refuses_an_older_version(product, lines):
    product.describe("[update]", f"[update]\n{lines}", old="")
    product.start(product.sign_unchecked(2, "old"))
    older = product.sign_unchecked(1, "old")
    assert "older" in product.refusal(older, running=2)
    assert "older" in product.refusal_in_place(older)


def test_a_board_that_allows_it_goes_back_as_far_as_its_counter(product):
    product.describe("[update]", "[update]\nallow-rollback = yes\ncounter = state", old="")
    product.start(product.sign(3, "old", "-s", 5))
    product.install(product.sign(2, "old", "-s", 5))
    assert "counter is below" in product.refusal(product.sign(1, "old", "-s", 4), running=2)


def test_a_file_cannot_ask_for_both(product, keelboot):
    product.describe("[update]", "[update]\nallow-rollback = yes\nrules = version", old="")
    assert "asks for the opposite" in keelboot.error(*PRODUCTION)


def test_a_product_that_can_remember_nothing_must_say_so(product, keelboot):
    product.describe(*STATELESS, old="purpose = production")
    assert "`allow-rollback = yes`" in keelboot.error(*PRODUCTION)
    for edits in (("[update]", "[update]\nallow-rollback = yes"),
                  ("[update]", "[update]\ncounter = otp", "primary",
                   "otp = 64 at 0x1fff7040\nprimary")):
        product.describe(*STATELESS, *edits, old="purpose = production")
        keelboot(*PRODUCTION)


def test_a_new_project_cannot_be_rolled_back_and_its_counter_follows_its_version(keelboot):
    keelboot("init", "--board", "nrf52840-dk", "new")
    options = re.search(r"OPTIONS ([^)]*)", Path("new/CMakeLists.txt").read_text())[1].split()
    product = ("--board", "new/board.ini", "--key", "new/keys/development.pem")
    slot = re.search(r"^primary = .* at (\w+)", Path("new/board.ini").read_text(), re.M)[1]
    Path("app").write_bytes(struct.pack("<II", 0x20001000, int(slot, 0) + 0x301) + bytes(3000))

    def sign(output, version, *options):
        keelboot("sign", *product, "--version", version, *options, "app", output)
        return json.loads(keelboot("info", "--json", output).stdout)["security_counter"]

    def sim(*action):
        return keelboot("sim", *product, "--flash", "device", *action).stdout

    assert sign("v1", "1.0.0", *options) < (counter := sign("v2", "2.0.0", *options))
    sim("program", "v1")
    assert "booted 1.0.0" in sim("boot")
    sim("stage", "v2")
    assert "booted 2.0.0" in sim("boot")
    sim("confirm")
    sim("boot")

    # The counter and the version each stop it alone.
    sign("v1-again", "1.0.0", "--security-counter", counter)
    for image, reason in ("v1", "security counter is below"), ("v1-again", "older"):
        sim("stage", image)
        said = sim("boot")
        assert reason in said and "booted 2.0.0" in said
