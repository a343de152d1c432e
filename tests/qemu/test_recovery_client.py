"""The client against bad input, and against devices that are not keelboot."""
import base64
import fcntl
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from port import Port, frame

UNSUPPORTED = b"\xa1\x62rc\x08"
LIST, UPLOAD = b"\0\1\0", b"\0\1\1"


class Device:
    """Stands in for a machine. `answers` has the body of the reply for a group and an id."""

    def __init__(self, answers):
        self.answers, self.text, self.unread = answers, b"", b""
        reading, self.writing = os.pipe()
        self.process = SimpleNamespace(stdout=open(reading, "rb"))

    def send(self, line):
        self.text = (b"" if line.startswith(b"\x06\x09") else self.text) + line[2:-1]
        request = base64.b64decode(self.text)
        if len(request) > 2 and len(request) == 2 + int.from_bytes(request[:2], "big"):
            body = self.answers.get(request[6:8] + request[9:10], UNSUPPORTED)
            header = bytes([request[2] | 1, 0, 0, len(body)]) + request[6:10]
            os.write(self.writing, frame(header + body))


@pytest.fixture
def image(keelboot):
    Path("app").write_bytes(bytes(300))
    keelboot("sign", "-v", "1", "-H", "32", "--pad-header", "-S", "0", "app", "app.bin")
    return "app.bin"


def test_a_port_that_cannot_be_used_is_named(keelboot, image):
    assert "nothing: cannot open the port" in keelboot.error("list", "-p", "nothing")
    before = Path(image).read_bytes()
    assert "app.bin: this is no serial port" in keelboot.error("reset", "-p", image)
    assert Path(image).read_bytes() == before
    assert "no standard rate" in keelboot.error("list", "-p", "nothing", "--baud", 1234)
    with Port(Device({})) as port, open(os.open(port, os.O_RDWR | os.O_NOCTTY)) as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        assert "another program" in keelboot.error("list", "-p", port)


def test_a_silent_device_is_given_up_on(keelboot):
    with Port(Device({}), to_client=lambda line: b"") as port:
        assert "no answer in 1 s" in keelboot.error("list", "-p", port, "--timeout", 1)


def test_firmware_that_is_not_signed_is_never_sent(keelboot, image):
    assert "no image header" in keelboot("upload", "-p", "nothing", "app", status=1).stderr


def test_a_list_of_definite_length_is_read_and_its_text_made_harmless(keelboot):
    answer = b"\xa1\x66images\x81\xa2\x64slot\x01\x67version\x631\x1b2"
    with Port(Device({LIST: answer})) as port:
        assert keelboot("list", "-p", port).stdout == "image 0, secondary slot: 1?2\n"


@pytest.mark.parametrize("answer", [b"", b"\xa0", b"\xa1\x66images\x82\xa0",
                                    b"\xa1\x66images\x81\x01", b"\xa1\x62rc\x61x"])
def test_a_malformed_reply_is_an_error(keelboot, answer):
    with Port(Device({LIST: answer})) as port:
        assert "not what SMP prescribes" in keelboot.error("list", "-p", port)


@pytest.mark.parametrize("answer, message", [(b"\xa1\x63off\x00", "no headway"),
                                             (b"\xa1\x63off\x19\xff\xff", "no headway"),
                                             (b"\xa1\x62rc\x03", "SMP's code 3")])
def test_an_upload_that_the_device_does_not_take_ends(keelboot, image, answer, message):
    with Port(Device({UPLOAD: answer})) as port:
        assert message in keelboot.error("upload", "-p", port, image)
