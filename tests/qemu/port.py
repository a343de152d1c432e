"""A pseudo-terminal that leads to a machine's console, as a cable would."""
import base64
import binascii
import os
import select
import threading
import tty


def frame(message):
    """An SMP message as one line."""
    crc = binascii.crc_hqx(message, 0).to_bytes(2, "big")
    length = (len(message) + len(crc)).to_bytes(2, "big")
    return b"\x06\x09" + base64.b64encode(length + message + crc) + b"\n"


class Port:
    """`to_device` and `to_client` see each whole line, and return what arrives of it."""

    def __init__(self, machine, to_device=bytes, to_client=bytes):
        self.machine, self.to_device, self.to_client = machine, to_device, to_client
        self.ours, self.theirs = os.openpty()
        tty.setraw(self.theirs)
        self.name = os.ttyname(self.theirs)
        self.open = True
        self.thread = threading.Thread(target=self._relay, daemon=True)

    def __enter__(self):
        self.thread.start()
        return self.name

    def __exit__(self, *_):
        self.open = False
        self.thread.join()
        os.close(self.ours)
        os.close(self.theirs)

    def _relay(self):
        console = self.machine.process.stdout.fileno()
        unsent = {self.ours: b"", console: b""}
        while self.open:
            for source in select.select(list(unsent), [], [], 0.02)[0]:
                *lines, unsent[source] = (unsent[source] + os.read(source, 4096)).split(b"\n")
                for line in lines:
                    if source == self.ours:
                        self.machine.send(self.to_device(line + b"\n"))
                    elif line.startswith((b"\x06\x09", b"\x04\x14")):
                        os.write(self.ours, self.to_client(line + b"\n"))
                    else:
                        self.machine.unread += line.replace(b"\r", b"") + b"\n"
        self.machine.unread += unsent[console].replace(b"\r", b"")
