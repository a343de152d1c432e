"""The round constants of Keccak-f[1600] (FIPS 202, algorithms 5 and 6)."""

import sys
from typing import Iterable

import c_table


def round_constants() -> list[int]:
    constants = []
    register = 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << 2**j - 1
            register = register << 1 ^ (register >> 7) * 0x171
        constants.append(constant)
    return constants


def gather(constant: int, positions: Iterable[int]) -> int:
    return sum((constant >> position & 1) << i for i, position in enumerate(positions))


def directive(name: str, values: list[int], digits: int) -> None:
    for start in range(0, len(values), 8):
        print(f"    {name}", ", ".join(f"0x{value:0{digits}x}" for value in values[start:][:8]))


def main(form: str) -> None:
    c_table.banner()
    constants = round_constants()
    if form == "plain":
        c_table.rows(word for constant in constants for word in c_table.limbs(constant, 2))
    elif form == "interleaved":
        directive(".word", [gather(c, range(half, 64, 2)) for c in constants for half in (0, 1)], 8)
    elif form == "packed":
        # Bits 0, 1, 3 and 7 stay where they are; 15, 31 and 63 fill the gaps at 2, 4 and 5.
        directive(".byte", [gather(c, (0, 1, 15, 3, 31, 63, 6, 7)) for c in constants], 2)
    else:
        sys.exit(f"{form}: the forms are plain, interleaved and packed")


main(sys.argv[1])
