"""Prints a compilation database for clang-tidy, with one command for each C file of the builds.

A file takes its command from the first build folder named that compiles it.
"""
import json
import shlex
import sys
from pathlib import Path

TARGETS = {"arm-none-eabi-gcc": "arm-none-eabi", "riscv64-unknown-elf-gcc": "riscv32-unknown-elf",
           "aarch64-linux-gnu-gcc": "aarch64-none-elf"}


def for_clang(command: str) -> list[str]:
    """Drops GCC's code generation options, some of which Clang does not know."""
    compiler, *options = shlex.split(command)
    kept = [option for option in options
            if option == "-ffreestanding" or not option.startswith(("-f", "-mstrict-align"))]
    target = TARGETS.get(Path(compiler).name)
    if "-mabi=lp64" in options:
        target = "riscv64-unknown-elf"
    return ["clang", *([f"--target={target}"] if target else []), *kept]


def main() -> None:
    entries: dict[str, dict[str, object]] = {}
    for folder in sys.argv[1:]:
        for entry in json.loads(Path(folder, "compile_commands.json").read_text()):
            entry["arguments"] = for_clang(entry.pop("command"))
            entries.setdefault(entry["file"], entry)
    json.dump(list(entries.values()), sys.stdout, indent=1)


if __name__ == "__main__":
    main()
