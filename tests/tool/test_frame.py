"""What all commands share: help, usage errors, and output that is all or nothing."""
import os
import re
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path

from images import FIRMWARE, Image


def test_every_command_has_help_with_an_example(keelboot):
    examples = re.findall(r"^ +(keelboot (\w+) .*)$", keelboot("--help").stdout, re.MULTILINE)
    assert {"keygen", "getpub", "sign", "verify", "info", "prepare"} <= {n for _, n in examples}
    for example, name in examples:
        assert example in keelboot(name, "--help").stdout


def test_the_examples_work_in_their_order(keelboot):
    Path("app.bin").write_bytes(FIRMWARE)
    names = "keygen|getpub|getpubhash|keyinfo|sign|verify|info|prepare"
    examples = re.findall(rf"^ +keelboot ((?:{names}) .*)$", keelboot("help").stdout, re.MULTILINE)
    assert len(examples) == 8
    for example in examples:
        keelboot(*shlex.split(example))


def test_usage_errors(keelboot):
    assert "usage:" in keelboot(status=2).stderr
    assert 'no command "sing"' in keelboot.error("sing")
    assert "needs --key FILE" in keelboot.error("keygen", "-t", "ed25519")
    assert "a value is missing" in keelboot.error("keygen", "-t")
    assert "needs IMAGE" in keelboot.error("info")
    assert re.fullmatch(r"keelboot \d+\.\d+\.\d+\n", keelboot("version").stdout)


def test_a_full_disk_leaves_the_old_output(keelboot, sign):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("out.bin").write_bytes(b"old")
    assert "out.bin: cannot write" in keelboot.error(*sign.words(), preexec_fn=leave_little_room)
    assert "cannot write" in keelboot.error("keygen", "-t", "p256", "-k", "key.pem",
                                            preexec_fn=leave_little_room)
    assert Path("out.bin").read_bytes() == b"old"
    assert sorted(os.listdir()) == ["app", "out.bin"]


def test_lost_standard_output_is_an_error(keelboot, sign):
    sign()
    with open("/dev/full", "w") as full:
        assert "No space left" in keelboot.error("info", "out.bin", stdout=full)


def test_an_interrupt_leaves_no_part_of_a_file(keelboot, sign):
    size = 32 << 20
    with subprocess.Popen([keelboot.program, *sign.words("--pad", "-S", str(size))]) as process:
        while os.listdir() == ["app"] and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGTERM)
    assert sorted(os.listdir()) == ["app", "out.bin"]
    assert os.stat("out.bin").st_size == size


def test_replacing_keeps_links_and_modes(sign):
    Path("release.bin").touch(0o640)
    Path("out.bin").symlink_to("release.bin")
    sign()
    assert Path("out.bin").is_symlink()
    assert Image("release.bin").payload == FIRMWARE
    assert os.stat("release.bin").st_mode & 0o777 == 0o640
