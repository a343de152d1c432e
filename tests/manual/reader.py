"""Does what a page says, block by block, as one reader at one shell would."""
import configparser
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from pages import ROOT

BEYOND_THE_FOLDER = re.compile(r"\bsudo\b|\bssh\b|awskms:|pkcs11:|/dev/tty|https?:")


def merge_settings(path, text):
    """Writes the text's sections and keys into a board file, over those that it has."""
    board = configparser.ConfigParser(interpolation=None)
    board.read(path)
    board.read_string(text)
    with open(path, "w") as file:
        board.write(file)


def with_statuses(script):
    """`COMMAND  # exit status 3` becomes a command that succeeds just in that case."""
    return re.sub(r" +# exit status (\d)$", r" && status=0 || status=$?; ((status == \1))", script,
                  flags=re.M)


def pattern_of(line):
    return re.compile(".*".join(map(re.escape, line.split("..."))))


class Reader:
    def __init__(self, home):
        self.saved = home / "environment"
        folder = home / "work"
        folder.mkdir()
        self.variables = {"PATH": f"{ROOT / 'build'}:{os.environ['PATH']}", "HOME": str(home),
                          "PWD": str(folder)}

    @property
    def folder(self):
        return Path(self.variables["PWD"])

    @contextmanager
    def shell(self, script, seconds=120):
        """Variables and the current folder pass to the next script, if this one ends."""
        assert not BEYOND_THE_FOLDER.search(script), "mark this block as not run"
        self.saved.unlink(missing_ok=True)
        script = f"{with_statuses(script)}\nenv -0 >'{self.saved}'"
        with subprocess.Popen(["timeout", str(seconds), "bash", "-aeuo", "pipefail", "-c", script],
                              cwd=self.folder, env=self.variables, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace", start_new_session=True) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def finish(self, process):
        output, _ = process.communicate()
        assert process.returncode == 0, output
        self.variables = dict(entry.split("=", 1)
                              for entry in self.saved.read_text().split("\0") if entry)

    def run(self, script):
        with self.shell(script, seconds=600) as process:
            self.finish(process)

    def expect(self, process, expected):
        printed = []
        for line in process.stdout:
            if pattern_of(expected).fullmatch(line.strip()):
                return
            printed.append(line)
        raise AssertionError(f'"{expected}" is not in:\n{"".join(printed)}')

    def converse(self, transcript):
        for exchange in re.split(r"^\$ ", transcript, flags=re.M)[1:]:
            command, *lines = exchange.splitlines()
            with self.shell(command) as process:
                for line in lines:
                    if line.startswith("> "):
                        print(line[2:], file=process.stdin, flush=True)
                    else:
                        self.expect(process, line)
                if "run-qemu" in command:
                    process.stdin.write("\x01x")
                self.finish(process)

    def configure(self, settings):
        merge_settings(self.folder / "board.ini", settings)
        self.run("keelboot configure --board board.ini ${trusted---key key.pub.pem} configured")

    def compile(self, source):
        (self.folder / "example.c").write_text(source)
        folders = " ".join(f"-I'{ROOT / name}'" for name in ("include", "src", "ports"))
        self.run(f"cc -std=c11 -Wall -Wextra -Werror {folders} -c example.c")

    def follow(self, block):
        if block.until:
            with self.shell(block.text) as process:
                self.expect(process, f"...{block.until}...")
        else:
            {"sh": self.run, "console": self.converse, "ini": self.configure,
             "c": self.compile}[block.language](block.text)
