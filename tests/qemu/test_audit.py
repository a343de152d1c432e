"""The audit log on a board, with its clock and its secret."""
import json
import re
from pathlib import Path

from machine import Board

SECRET = bytes(range(100, 132))


def test_the_log_holds_what_the_console_showed(keelboot, sign, start):
    board = Board("sealed-an386", "mps2-an386")
    machine = start(board, board.flash(sign(board, "1.0.0")), secret=SECRET).run()
    output = machine.settle()
    machine.stage(sign(board, "2.0.0", counter=0))
    output += machine.command("reset")
    machine.kill_with_flash_saved()

    Path("secret").write_bytes(SECRET)
    summary = keelboot("audit", "--board", board.file, "--secret", "secret", "--json", "log.json",
                       "flash.bin").stdout
    assert "every entry is this device's" in summary
    entries = json.loads(Path("log.json").read_text())["entries"]
    assert [(entry["purpose"], entry["result"]) for entry in entries[:3]] == [
        ("run", "OK"), ("run", "OK"), ("install", "ROLLBACK")]
    assert [entry["cycles"] for entry in entries] == [
        int(ticks) for ticks in re.findall(r"\((\d+) ticks\)", output)]
