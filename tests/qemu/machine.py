"""A board in QEMU, with its console on pipes and its debugger on a socket pair."""
import configparser
import os
import re
import select
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 60
FILE_BACKED_SIZES = {"mps2": 16 << 20, "mps3": 2 << 30}
PACKET_SIZE = 1024
# A multiplexer buffers input, which makes uploads several times faster; it has no escape key here.
CONSOLE = ["-chardev", "stdio,id=console,signal=off,mux=on", "-echr", "256",
           "-serial", "chardev:console"]
BOARDS = sorted(path.parent.name for path in ROOT.glob("ports/boards/*/board.ini")
                if path.parent.name.startswith(("microbit", "mps2", "virt")))
CORTEX_M_BOARDS = [name for name in BOARDS if not name.startswith("virt")]
VIRT_BANK_SIZE = 32 << 20
TRAILER_MAGIC = bytes.fromhex("77c295f360d2ef7f3552500f2cb67980")


class Board:
    """A board that the build has made: its programs, and the ranges of its board file."""

    def __init__(self, name, machine=None):
        self.machine = machine or name
        self.folder = ROOT / "build" / ("qemu" if machine else "boards") / name
        self.file = (self.folder if machine else ROOT / "ports/boards" / name) / "board.ini"
        self.application = self.folder / "app.elf"
        if not self.application.exists():
            self.application = ROOT / "build/boards" / self.machine / "app.elf"
        self.settings = configparser.ConfigParser()
        assert self.settings.read(self.file), f"{self.file} is missing; run scripts/test"
        self.flash_address = int(self.settings["flash main"]["address"], 0)
        self.code = self.range("bootloader", "code")
        self.state = self.range("update", "state") if "state" in self.settings["update"] else None
        self.primary = self.range("image app", "primary")
        self.secondary = self.range("image app", "secondary")

    def range(self, section, key):
        count, unit, address = re.match(r"(\d+)([KM]?) at (\w+)",
                                        self.settings[section][key]).groups()
        size = int(count) << {"": 0, "K": 10, "M": 20}[unit]
        return range(int(address, 0), int(address, 0) + size)

    def symbol(self, name, program="bootloader.elf"):
        """The address of a function or label in the bootloader."""
        nm = "nm" if self.machine.endswith("64") else "arm-none-eabi-nm"
        table = subprocess.check_output([nm, self.folder / program])
        return int(re.search(rf"^(\w+) . {name}$", table.decode(), re.M)[1], 16)

    def flash(self, primary=b"", update=None):
        """Erased flash from its start to the end of the slots, with an image in the first."""
        content = bytearray(b"\xff" * (self.secondary.stop - self.flash_address))
        start = self.primary.start - self.flash_address
        content[start:start + len(primary)] = primary
        if update:
            content[-len(self.secondary):] = self.requested(update)
        return content

    def requested(self, update):
        """The secondary slot, with an image that is staged and requested for a trial."""
        return update.ljust(len(self.secondary) - len(TRAILER_MAGIC), b"\xff") + TRAILER_MAGIC


class Example(Board):
    """A board of examples/, whose images are someone else's programs."""

    def __init__(self, name, machine):
        self.machine, self.folder = machine, ROOT / "build/examples" / name
        self.file = ROOT / "examples" / name / "board.ini"
        self.settings = configparser.ConfigParser()
        self.settings.read(self.file)
        self.flash_address = int(self.settings["flash main"]["address"], 0)
        self.code = self.range("bootloader", "code")

    def program(self, file, images):
        """Writes each of `images` to its key's (image, slot). The file stays sparse: only the state
        area and the ends of those slots are erased, and a padded image's trailer moves there."""
        state = self.range("update", "state")
        pieces = {state.start: b"\xff" * len(state)}
        for (name, slot), image in images.items():
            area = self.range(f"image {name}", slot)
            pieces[area.start] = image
            trailer = image[-256:] if image[-256:-128] == b"\xff" * 128 else b"\xff" * 256
            pieces[area.stop - len(trailer)] = trailer
        with open(file, "wb") as flash:
            for address, content in pieces.items():
                flash.seek(address - self.flash_address)
                flash.write(content)


class Machine:
    """Starts halted. The flash is the file itself, but the micro:bit's is loaded from it."""

    def __init__(self, board, flash_file, bootloader=None, options=(), secret=b""):
        self.board, self.flash_file, self.unread = board, flash_file, b""
        self.running, self.secret = False, secret
        self.file_backed = board.machine.startswith(("mps", "virt"))
        self.debugger, theirs = socket.socketpair()
        self.debugger.settimeout(TIMEOUT)

        bootloader = bootloader or board.folder / "bootloader.elf"
        machine = (self._virt if board.machine.startswith("virt") else self._cortex_m)(bootloader)
        with theirs, open(flash_file.with_suffix(".log"), "w") as log:
            self.process = subprocess.Popen(
                ["timeout", str(3 * TIMEOUT), *machine, *options, "-S",
                 "-nic", "none", "-display", "none", "-monitor", "none",
                 *CONSOLE,
                 "-chardev", f"socket,id=debugger,fd={theirs.fileno()}",
                 "-gdb", "chardev:debugger"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                pass_fds=[theirs.fileno()], start_new_session=True)
        if not self.file_backed:
            self.write_memory(board.code.stop, flash_file.read_bytes()[board.code.stop:])

    def _provision(self, file, address):
        """Writes the device secret into the file that holds the flash at `address`."""
        if self.secret:
            with open(file, "r+b") as flash:
                flash.seek(self.board.range("board", "secret").start - address)
                flash.write(self.secret)

    def _cortex_m(self, bootloader):
        command = ["qemu-system-arm", "-kernel", bootloader]
        if not self.file_backed:
            return [*command, "-M", self.board.machine]
        size = FILE_BACKED_SIZES[self.board.machine[:4]]
        os.truncate(self.flash_file, size)
        self._provision(self.flash_file, self.board.flash_address)
        return [*command, "-M", f"{self.board.machine},memory-backend=flash", "-object",
                f"memory-backend-file,id=flash,size={size},share=on,mem-path={self.flash_file}"]

    def _virt(self, bootloader):
        first_bank = self.flash_file.with_name("first-bank.bin")
        first_bank.write_bytes(bootloader.with_suffix(".bin").read_bytes())
        self._provision(first_bank, self.board.code.start)
        command = [f"qemu-system-riscv{self.board.machine[-2:]}", "-M", "virt", "-bios", "none"]
        for unit, file in enumerate((first_bank, self.flash_file)):
            os.truncate(file, VIRT_BANK_SIZE)
            command += ["-drive", f"if=pflash,unit={unit},format=raw,cache=unsafe,file={file}"]
        return command

    def kill(self):
        """As a power cut: QEMU gets no chance to finish anything."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
        self.debugger.close()

    def kill_with_flash_saved(self):
        if not self.file_backed:
            self.interrupt()
            self.flash_file.write_bytes(self.read_memory(range(self.board.secondary.stop)))
        self.kill()

    def _send_packet(self, text):
        self.debugger.sendall(f"${text}#{sum(text.encode()) % 256:02x}".encode())

    def _receive_packet(self):
        received = b""
        while not (packet := re.search(rb"\$(.*)#..$", received)):
            more = self.debugger.recv(4 * PACKET_SIZE)
            assert more, self.flash_file.with_suffix(".log").read_text()
            received += more
        self.debugger.sendall(b"+")
        return packet[1].decode()

    def _ask(self, text):
        self._send_packet(text)
        return self._receive_packet()

    def write_memory(self, address, content):
        for offset in range(0, len(content), PACKET_SIZE):
            part = content[offset:offset + PACKET_SIZE]
            assert self._ask(f"M{address + offset:x},{len(part):x}:{part.hex()}") == "OK"

    def read_memory(self, span):
        return b"".join(bytes.fromhex(self._ask(f"m{at:x},{min(PACKET_SIZE, span.stop - at):x}"))
                        for at in span[::PACKET_SIZE])

    def register(self, number):
        return int.from_bytes(bytes.fromhex(self._ask("g"))[4 * number:4 * number + 4], "little")

    def set_register(self, number, value):
        registers = bytearray.fromhex(self._ask("g"))
        registers[4 * number:4 * number + 4] = value.to_bytes(4, "little")
        assert self._ask(f"G{registers.hex()}") == "OK"

    def run(self):
        self._send_packet("c")
        self.running = True
        return self

    def interrupt(self):
        if self.running:
            self.debugger.sendall(b"\x03")
            self._receive_packet()
        self.running = False

    def run_until(self, address, written=False):
        """Stops before the instruction at `address`, or before the next write to it."""
        point = f"{2 if written else 1},{address:x},{4 if written else 2}"
        assert self._ask(f"Z{point}") == "OK"
        assert self._ask("c").startswith("T05")
        assert self._ask(f"z{point}") == "OK"

    def step(self):
        assert self._ask("s").startswith("T05")

    def run_alone_until(self, core, address):
        """Lets only this core run, up to the instruction at `address`."""
        assert self._ask(f"Z1,{address:x},2") == "OK"
        assert re.match(rf"T05thread:0*{core + 1:x};", self._ask(f"vCont;c:{core + 1:x}"))
        assert self._ask(f"z1,{address:x},2") == "OK"

    def send(self, content):
        self.process.stdin.write(content)
        self.process.stdin.flush()

    def expect(self, pattern):
        """Returns the console's output up to the end of the first line that matches."""
        deadline = time.monotonic() + TIMEOUT
        while not (found := re.search(f"({pattern}).*\n".encode(), self.unread)):
            ready = select.select([self.process.stdout], [], [], 1)
            if not ready[0] and time.monotonic() < deadline:
                # QEMU can fall silent with input waiting. This wakes its main loop, and no more.
                os.killpg(self.process.pid, signal.SIGCONT)
                continue
            more = os.read(self.process.stdout.fileno(), 4096) if ready[0] else b""
            assert more, f"no {pattern!r} in {self.unread!r}"
            self.unread += more.replace(b"\r", b"")
        text, self.unread = self.unread[:found.end()], self.unread[found.end():]
        return text.decode()

    def settle(self):
        """The output until the example application waits for a command, or the boot fails."""
        return self.expect("app: ready|keelboot: halted")

    def command(self, line, payload=b""):
        self.send(f"{line}\n".encode() + payload)
        return self.settle()

    def stage(self, image):
        assert "app: staged" in self.command(f"update {len(image)}", image)

    def place(self, image):
        """As stage(), but without the slow console if the flash is memory that the file shares."""
        if not self.board.machine.startswith("mps"):
            return self.stage(image)
        with open(self.flash_file, "r+b") as flash:
            flash.seek(self.board.secondary.start - self.board.flash_address)
            flash.write(self.board.requested(image))
