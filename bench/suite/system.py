"""Where things lie, and how other programs are run."""
import os
import subprocess
from pathlib import Path
from typing import Iterable

ROOT = Path(__file__).resolve().parents[2]
BENCH = ROOT / "bench"
OUTPUT = ROOT / "build/bench"
CORES = ("m0plus", "m3", "m4", "rv32")


class Failure(Exception):
    """Ends the run with one message."""


def run(*words: object, **environment: str) -> "subprocess.CompletedProcess[str]":
    command = [str(word) for word in words]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | environment, text=True,
                            capture_output=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        raise Failure(f"{' '.join(command)} ended with status {result.returncode}\n"
                      f"{result.stdout}{result.stderr}".rstrip())
    return result


def configure(preset: str) -> None:
    run("cmake", "--preset", preset)


def build(preset: str, targets: Iterable[str]) -> None:
    run("cmake", "--build", "--preset", preset, "--parallel", os.cpu_count() or 1,
        "--target", *targets, "--", "--quiet")


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an equal file alone, so that nothing is rebuilt for it, and never half-writes one."""
    if path.exists() and path.read_text() == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text)
    draft.replace(path)
