"""`keelboot audit`, on logs from the simulator and on ones built here from the manual."""
import csv
import hmac
import json
import re
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SECRET = bytes(range(32))
ENTRY, SECTOR, LOG = 104, 1024, 0x800
BOARD = """[flash]
address = 0
sectors = 32 x 1K
write-size = 8
[update]
state = 10K at 0
[audit]
size = 8K
[image]
primary = 8K at 0x4000
secondary = 8K at 0x6000
"""


def checked(record):
    total = 0x0161626b
    for word, in struct.iter_unpack("<I", record):
        total = (total ^ word) * 0x9e3779b1 & 0xffffffff
        total ^= total >> 15
    return record + struct.pack("<I", total)


def chain(meters, secret=SECRET, status=0):
    """An entry for each pair of cycles and millivolts."""
    entries, link = [], bytes(8)
    for sequence, (cycles, millivolts) in enumerate(meters):
        body = struct.pack("<4sIIHHBBH4BIBBHIII32s8s", b"kba\1", sequence, cycles, millivolts, 0, 0,
                           bool(secret), 0, status, 0, 0, 0x82, 0x4000, 1, 2, 3, 0, 7, 0b101,
                           b"\x12\xe4" + bytes(30), link)
        tag = hmac.digest(secret or bytes(32), body, "sha256")[:16]
        entries.append(checked(body + tag))
        link = tag[:8]
    return entries


@pytest.fixture
def audit(keelboot):
    Path("secret").write_text(SECRET.hex() + "\r\n")

    def run(entries, *options, status=0):
        Path("log").write_bytes(b"".join(entries))
        return keelboot("audit", "log", *options, status=status).stdout
    return run


FIVE = chain([(1000, 3300)] * 5)


def edited(entry):
    return checked(entry[:20] + b"\x24" + entry[21:100])


@pytest.mark.parametrize("entries, finding", [
    (FIVE[:2] + [edited(FIVE[2])] + FIVE[3:], "entry 2 does not match its tag"),
    (FIVE[:4] + [edited(FIVE[4])], "entry 4 does not match its tag"),
    (FIVE[:2] + [FIVE[2][:30] + b"!" + FIVE[2][31:]] + FIVE[3:], "byte 208 is damaged or edited"),
    (FIVE[:2] + FIVE[3:], "entry 2 is damaged, removed"),
    ([FIVE[i] for i in (0, 2, 1, 3, 4)], "entry 1 stands after entry 2"),
    (FIVE[:2] + chain([(999, 3300)] * 5)[2:], "one was replaced"),
    (chain([(1000, 3300)] * 5, secret=None), "made without the secret"),
    (chain([(1000, 3300)] * 5, secret=b"another device"), "another device's"),
    (FIVE + [FIVE[0][:50]], "ends inside an entry"),
])
def test_tampering_is_detected(audit, entries, finding):
    output = audit(entries, "--secret", "secret", "--json", "out.json", status=1)
    assert finding in output and "BROKEN" in output
    assert json.loads(Path("out.json").read_text())["intact"] is False


def test_it_says_how_much_a_whole_chain_proves(audit):
    assert "every entry is this device's" in audit(FIVE, "--secret", "secret")
    assert "NOT checked" in audit(FIVE, status=1)
    plain = chain([(1, 1)] * 3, secret=None)
    assert "can rebuild it" in audit(plain)
    assert "edited" in audit([plain[0], edited(plain[1]), plain[2]], status=1)


def test_a_log_that_could_not_be_checked_does_not_pass(audit, keelboot):
    for entries in FIVE, []:
        audit(entries, "--json", "out.json", status=1)
        assert json.loads(Path("out.json").read_text())["intact"] is False
    assert "empty" in audit([], "--secret", "secret", status=1)

    # Whoever rewrites a log can leave out the flag that says that it was keyed.
    Path("board.ini").write_text("[board]\nread-secret = fuses\n" + BOARD)
    keelboot("keygen", "-t", "ed25519", "-k", "key.pem")
    keelboot("sim", "-b", "board.ini", "-f", "device", "-k", "key.pem", "boot", status=1)
    assert "NOT checked" in keelboot("audit", "-b", "board.ini", "device", status=1).stdout


def test_the_secret_can_be_raw_or_as_the_factory_writes_it(audit):
    Path("raw").write_bytes(SECRET)
    subprocess.run(["objcopy", "-I", "binary", "-O", "ihex", "raw", "unit.hex"], check=True)
    for name in "raw", "unit.hex":
        assert "every entry is this device's" in audit(FIVE, "--secret", name)


def test_an_anchor_shows_a_log_that_was_cut_back(audit):
    tag = re.search(r"has the tag (\w+)", audit(FIVE, "--secret", "secret"))[1]
    audit(FIVE, "--secret", "secret", "--anchor", tag)
    assert "cut back" in audit(FIVE[:4], "--secret", "secret", "--anchor", tag, status=1)


def test_durations_are_summed_up_by_voltage_and_against_a_limit(audit):
    entries = chain([(1000 * n, 3300 + n % 90) for n in range(1, 101)] + [(640001, 1850)],
                    secret=None)
    output = audit(entries)
    assert re.search(r"3300-3399 mV +100 +50,000 +90,000 +99,000 +100,000\n", output)
    assert re.search(r"1800-1899 mV +1( +640,001){4}\n", output)
    assert "pass; the longest is entry 100" in audit(entries, "--limit", 640001)
    assert "FAIL: exceeded by 1;" in audit(entries, "--limit", "10ms", "--clock", "64MHz", status=1)
    assert "no duration" in audit(chain([(0, 0)], secret=None), "--limit", 5, status=1)


def test_both_exports_agree_and_text_stays_text(audit):
    audit(chain([(5, 0)], secret=None, status=34), "--csv", "out.csv", "--json", "out.json")
    row, = csv.DictReader(Path("out.csv").open(newline=""))
    entry, = json.loads(Path("out.json").read_text())["entries"]
    assert list(row) == list(entry)
    assert (row["version"], row["keys"], row["scheme"]) == ("v1.2.3+0", "key-0 key-2", "mldsa65")
    assert (entry["code"], entry["result"], entry["counter"]) == (34, "DIGEST", 7)
    assert (entry["millivolts"], row["millivolts"]) == (None, "")
    for name, value in entry.items():
        if isinstance(value, str):
            assert row[name] == value and re.match(r"0x|[a-zA-Z]", value)


@pytest.mark.parametrize("content, options, message", [
    (b"\xff" * 4096, [], "give --board"),
    (b"kba\2" + bytes(100), [], "has format 2"),
    (bytes(100), ["--board", "board.ini"], "do not hold the log"),
    (FIVE[0], ["--secret", "board.ini"], "not a device secret"),
    (FIVE[0], ["--limit", "20ms"], "give --clock"),
    (FIVE[0], ["--csv", "log"], "log"),
])
def test_bad_input_is_named(keelboot, content, options, message):
    Path("log").write_bytes(content)
    Path("board.ini").write_text(BOARD)
    assert message in keelboot.error("audit", "log", *options)
    assert Path("log").read_bytes() == content


@pytest.mark.parametrize("old, new, reason", [
    ("size = 8K", "size = 12K", "which has only 10K"),
    ("size = 8K", "size = 5K", "make it 6K or more"),
    ("size = 8K", "size = 7500", "whole sectors of one size"),
    ("state = 10K at 0", "state = 18K at 0", "overlaps an area of an image"),
])
def test_a_log_that_cannot_work_is_refused_with_its_line(keelboot, old, new, reason):
    text = BOARD.replace(old, new)
    Path("board.ini").write_text(text)
    message = keelboot.error("torture", "--board", "board.ini")
    assert reason in message and f"board.ini:{text[:text.index(new)].count(chr(10)) + 1}" in message


def test_a_dump_is_read_in_each_form_and_its_tampering_shows(keelboot):
    Path("board.ini").write_text(BOARD.replace("size = 8K", "size = 8K\nrepeats = 100"))
    keelboot("keygen", "-t", "ed25519", "-k", "key.pem")
    for _ in range(6):
        keelboot("sim", "-b", "board.ini", "-f", "device", "-k", "key.pem", "boot", status=1)
    flash = Path("device").read_bytes()[:32 << 10]

    def audit(content, status=0):
        Path("dump").write_bytes(content)
        return keelboot("audit", "--board", "board.ini", "dump", status=status).stdout

    whole = keelboot("audit", "--board", "board.ini", "device").stdout
    assert "the chain is whole" in whole and int(whole.split()[0]) > 8
    assert audit(flash) == audit(flash[LOG:LOG + 8 * SECTOR]) == whole
    subprocess.run(["objcopy", "-I", "binary", "-O", "ihex", "--change-addresses", str(LOG), "dump",
                    "dump.hex"], check=True)
    assert audit(Path("dump.hex").read_bytes()) == whole

    at = LOG + 3 * ENTRY
    third, fourth = flash[at:at + ENTRY], flash[at + ENTRY:at + 2 * ENTRY]
    for change, finding in [(edited(third), "entry 2 does not match"),
                            (b"\xff" * ENTRY, "entry 2 is damaged, removed"),
                            (fourth + third, "entries 2 to 3 are"),
                            (b"\xff" * (SECTOR - 3 * ENTRY), "entries 2 to 7 are")]:
        assert finding in audit(flash[:at] + change + flash[at + len(change):], status=1)

    newest = bytes.fromhex(re.search(r"has the tag (\w+)", whole)[1])
    assert "--power-failed" in audit(flash.replace(newest, bytes(len(newest))), status=1)
    assert "is whole" in keelboot("audit", "--board=board.ini", "--power-failed", "dump").stdout


def test_every_attempt_of_a_short_run_is_accounted_for(tmp_path):
    result = subprocess.run([ROOT / "scripts/audit-run", "--attempts", "30", tmp_path],
                            capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "all 30 attempts are accounted for" in result.stdout
