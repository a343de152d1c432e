"""`keelboot estimate`, against the whole boots that the benchmark has measured."""
import re

import pytest
from suite.boots import bootloaders
from suite.figures import read_folder
from suite.record import RECORD

PLAIN_BOARDS = {"small": ("small", "small"), "small-fast-hash": ("small", "fast"),
                "fast": ("fast", "fast"), "prepared": ("prepared", "fast")}
PRODUCT = ("--core", "m4", "--clock", "64MHz", "--image-size", "200K")
CHECK_OF = {"boot-parts-blake2s": "parts", "boot-sealed": "sealed"}


def recorded(name, core):
    return read_folder(RECORD).get((name, core)) or pytest.skip(f"{name} is not yet recorded")


def table_of(output):
    """Cycles, milliseconds, flash, RAM, key and signature, by scheme, variant and hash."""
    lines = [line.split() for line in output.splitlines() if re.search(r" sha\d+-", line)]
    return {tuple(words[:3]): [float(word.replace(",", "")) for word in words[3:9]]
            for words in lines}


def advice_of(output, heading="Recommended"):
    pattern = heading + r": (\w+), (\w+):.*?`hash = (\w+)`, `hash-variant = (\w+)`"
    scheme, variant, hash, hash_variant = re.search(pattern, output, re.S).groups()
    return scheme, variant, f"{hash}-{hash_variant}"


@pytest.mark.parametrize("loader", [each for each in bootloaders() if each.board in PLAIN_BOARDS],
                         ids=lambda loader: loader.name)
def test_estimates_are_near_measured_boots(keelboot, loader):
    variant, hash_variant = PLAIN_BOARDS[loader.board]
    choice = loader.key_types[0], variant, f"sha256-{hash_variant}"
    for core in loader.cores:
        for size in loader.payloads:
            table = table_of(keelboot("estimate", "--core", core, "--clock", "1MHz",
                                      "--image-size", size).stdout)
            cycles, _, flash, ram, *_ = table[choice]
            measured = recorded(f"{loader.name}-{size}", core)
            assert cycles == pytest.approx(measured["cycles"], rel=0.05)
            assert flash == pytest.approx(measured["flash"], rel=0.10)
            assert ram == pytest.approx(measured["stack"], rel=0.15)


def test_every_scheme_is_listed_with_its_sizes_and_time(keelboot):
    table = table_of(keelboot("estimate", *PRODUCT).stdout)
    assert {scheme for scheme, _, _ in table} >= {
        "ed25519", "p256", "p384", "rsa2048", "rsa3072", "mldsa44", "mldsa65", "mldsa87", "qdsa"}
    cycles, milliseconds, _, _, *sizes = table["mldsa65", "fast", "sha256-fast"]
    assert sizes == [1952, 3309]
    assert milliseconds == pytest.approx(cycles / 64e3, abs=0.06)


@pytest.mark.parametrize("flash, ram", [(10, 64), (14, 64), (24, 64), (128, 64), (128, 3)])
def test_the_recommendation_fits_and_is_near_the_soonest(keelboot, flash, ram):
    output = keelboot("estimate", *PRODUCT, "--flash", f"{flash}K", "--ram", f"{ram}K").stdout
    table = table_of(output)
    fitting = {name: row for name, row in table.items()
               if row[2] <= flash * 1024 and row[3] <= ram * 1024}
    assert output.count("too large") == len(table) - len(fitting)
    rivals = [row for name, row in fitting.items() if name[0] not in ("rsa2048", "qdsa")]
    soonest = min(row[0] for row in rivals)
    assert table[advice_of(output)] == min((row for row in rivals if row[0] <= 1.05 * soonest),
                                           key=lambda row: row[2])


def test_a_post_quantum_choice_is_named(keelboot):
    output = keelboot("estimate", *PRODUCT, "--flash", "64K").stdout
    assert advice_of(output, "Post-quantum")[0].startswith("mldsa")


def test_a_budget_that_nothing_fits(keelboot):
    assert "nothing fits" in keelboot("estimate", *PRODUCT, "--flash", "2K", status=1).stdout


def test_units_may_be_spelled_in_several_ways(keelboot):
    other = keelboot("estimate", "--core", "m4", "--clock", "0.064 ghz", "--image-size", "0x32000")
    assert other.stdout == keelboot("estimate", *PRODUCT).stdout


@pytest.mark.parametrize("option, value", [
    ("clock", "64"), ("clock", "0"), ("clock", "nan"), ("clock", "fast"), ("clock", "9GHz"),
    ("image-size", "-1K"), ("image-size", "5000M"), ("flash", "32 sectors"), ("core", "m7"),
    ("cores", "17")])
def test_bad_values_are_named(keelboot, option, value):
    assert value in keelboot.error("estimate", *PRODUCT, f"--{option}={value}")


def checks_of(output):
    return {name: int(cycles.replace(",", "")) for name, cycles in
            re.findall(r"^(whole|parts|sampled|sealed) +([\d,]+)", output, re.M)}


def checks_for(keelboot, core, size, *options):
    return checks_of(keelboot("estimate", "--core", core, "--clock", "1MHz", "--image-size", size,
                              *options).stdout)


@pytest.mark.parametrize("check, name, core, size", [
    (check, loader.name, core, size) for loader in bootloaders()
    if (check := CHECK_OF.get(loader.name)) for core in loader.cores for size in loader.payloads])
def test_the_payload_checks_are_near_measured_boots(keelboot, check, name, core, size):
    measured = recorded(f"{name}-{size}", core)["cycles"]
    checks = checks_for(keelboot, core, size, "--ram", "3K")  # which leaves out ML-DSA
    assert checks[check] == pytest.approx(measured, rel=0.10)


def test_more_cores_speed_up_only_the_checks_by_parts(keelboot):
    one, four = (checks_for(keelboot, "m4", "1M", "--cores", cores) for cores in (1, 4))
    assert one["parts"] / 4 < one["sampled"] < one["parts"] / 3
    assert one["parts"] / 4 <= four["parts"] < one["parts"] / 3.5
    assert one["sealed"] == four["sealed"] < four["parts"] and one["whole"] == four["whole"]


def test_no_number_of_cores_hides_the_signature(keelboot):
    checks = checks_for(keelboot, "m4", 1, "--cores", 16)
    assert min(checks["parts"], checks["sampled"]) > recorded("ed25519-prepared", "m4")["cycles"]
