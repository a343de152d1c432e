import pytest

from machine import ROOT, Machine


@pytest.fixture
def sign(keelboot, tmp_path):
    """Signs a program for a board, by default with the key that its bootloader trusts."""
    def sign(board, version, *options, program=None, key=ROOT / "build/keys/development.pem",
             counter=1):
        keelboot("sign", "--board", board.file, "--key", key, "--version", version,
                 "--security-counter", counter, *options, program or board.application, "out.bin")
        return (tmp_path / "out.bin").read_bytes()
    return sign


@pytest.fixture
def start(tmp_path):
    """Powers a board on, halted: with `flash` as its content, or else with what the file holds."""
    machines = []

    def start(board, flash=None, kind=Machine, **options):
        if flash is not None:
            (tmp_path / "flash.bin").write_bytes(flash)
        machines.append(kind(board, tmp_path / "flash.bin", **options))
        return machines[-1]

    yield start
    for machine in machines:
        machine.kill()
