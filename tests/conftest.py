"""Fixtures for the tests that run the `keelboot` command."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SANITIZER_STATUS = 99
THOROUGH = "KEELBOOT_THOROUGH" in os.environ
searched_for_leaks = set()


def sanitizer_options(*command):
    """The search for leaks is a quarter of a short run, so a repeated command goes without."""
    search = THOROUGH or command not in searched_for_leaks
    searched_for_leaks.add(command)
    return {"ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:detect_leaks={int(search)}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}"}


class Tool:
    """Runs `keelboot` in a folder, without a terminal, and insists on an exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.program = Path(os.environ.get("KEELBOOT", ROOT / "build/sanitize/keelboot")).resolve()

    def __call__(self, *words, status=0, env=None, **options):
        environment = {name: value for name, value in os.environ.items()
                       if name != "KEELBOOT_PASSPHRASE"}
        words = [str(word) for word in words]
        environment |= sanitizer_options(self.program, *words, str(status))
        defaults = {"stdout": subprocess.PIPE, "input": "", "timeout": 120}
        result = subprocess.run([self.program, *words], cwd=self.folder,
                                env=environment | (env or {}), stderr=subprocess.PIPE, text=True,
                                errors="replace", start_new_session=True, **(defaults | options))
        assert result.returncode == status, result.stderr
        return result

    def error(self, *words, **options):
        """The one line with which the command turns down its input."""
        message = self(*words, status=2, **options).stderr
        assert message.count("\n") == 1, message
        return message


@pytest.fixture
def keelboot(tmp_path, monkeypatch):
    """The sanitized tool (or $KEELBOOT), with an empty folder as the current one."""
    monkeypatch.chdir(tmp_path)
    return Tool(tmp_path)


@pytest.fixture(scope="session")
def vectors():
    if not os.environ.get("KEELBOOT_VECTORS"):
        pytest.skip("KEELBOOT_VECTORS does not name the folder of test vectors")
    return Path(os.environ["KEELBOOT_VECTORS"])
