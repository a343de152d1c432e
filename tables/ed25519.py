"""Constants and tables of Ed25519 (RFC 8032). Usage: ed25519.py NAME"""

import sys
from typing import Callable

import c_table

Point = tuple[int, int]

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
ROOT_OF_MINUS_ONE = pow(2, (P - 1) // 4, P)

COMB_COLUMNS = 23
COMB_TABLES = (range(0, 6), range(6, 11))
WINDOW_MULTIPLES = 16
WINDOW_SPLIT = 128


def base_point() -> Point:
    """The point with y = 4/5 and an even x."""
    y = 4 * pow(5, -1, P) % P
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * ROOT_OF_MINUS_ONE % P
    return (P - x if x % 2 else x), y


def add(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    cross = D * x1 * x2 * y1 * y2
    return ((x1 * y2 + y1 * x2) * pow(1 + cross, -1, P) % P,
            (y1 * y2 + x1 * x2) * pow(1 - cross, -1, P) % P)


def base_times(scalar: int) -> Point:
    base, result = base_point(), (0, 1)
    for bit in f"{scalar:b}":
        result = add(result, result)
        if bit == "1":
            result = add(result, base)
    return result


def print_number(value: int) -> None:
    c_table.rows(c_table.limbs(value, 8))


def print_elements(*values: int) -> None:
    for value in values:
        print("{" + ", ".join(f"0x{limb:08x}" for limb in c_table.limbs(value % P, 8)) + "},")


def print_addend(point: Point) -> None:
    """A struct kb_edwards_addend."""
    x, y = point
    half = pow(2, -1, P)
    print("{")
    print_elements((y + x) * half, (y - x) * half, D * x * y)
    print("},")


def print_multiples() -> None:
    for shift in (0, WINDOW_SPLIT):
        print("{")
        for entry in range(WINDOW_MULTIPLES):
            print_addend(base_times(2 * entry + 1 << shift))
        print("},")


def print_comb() -> None:
    """A struct kb_ed25519_comb."""
    for teeth in COMB_TABLES:
        *lower, top = [base_times(1 << COMB_COLUMNS * tooth) for tooth in teeth]
        entries = [top]
        for x, y in lower:
            entries = [add(entry, (sign * x, y)) for sign in (-1, 1) for entry in entries]
        print("{")
        for entry in entries:
            print_addend(entry)
        print("},")
    print_addend(base_point())


TABLES: dict[str, Callable[[], None]] = {
    "order": lambda: print_number(ORDER),
    "negated_order": lambda: print_number(2**256 - ORDER),
    "d": lambda: print_number(D),
    "root_of_minus_one": lambda: print_number(ROOT_OF_MINUS_ONE),
    "small_constants": lambda: print_elements(2 * D, ROOT_OF_MINUS_ONE, *base_point()),
    "base_multiples": print_multiples,
    "base_comb": print_comb,
}

if __name__ == "__main__":
    c_table.banner()
    TABLES[sys.argv[1]]()
