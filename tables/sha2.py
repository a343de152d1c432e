"""The constants of SHA-2 (FIPS 180-4, sections 4.2 and 5.3): fractions of roots of primes.

SHA-256's are the high halves of SHA-512's. The arguments name the lists to print, each as
start (SHA-512's initial value), start384 or rounds, and end with 64, high or low for the part of
each constant, or with assembly for the high halves as directives. A list may be cut short, as in
rounds:64, or to a range, as in rounds:64:80.
"""

import sys

import c_table

PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]


def root_fraction(prime: int, degree: int) -> int:
    """The first 64 bits after the point."""
    root = 0
    for bit in reversed(range(70)):
        if (root | 1 << bit) ** degree <= prime << 64 * degree:
            root |= 1 << bit
    return root % 2**64


def main() -> None:
    lists = {
        "start": [root_fraction(prime, 2) for prime in PRIMES[:8]],
        "start384": [root_fraction(prime, 2) for prime in PRIMES[8:16]],
        "rounds": [root_fraction(prime, 3) for prime in PRIMES[:80]],
    }
    part = sys.argv[-1]
    c_table.banner()
    for argument in sys.argv[1:-1]:
        name, *bounds = argument.split(":")
        values = lists[name][slice(*map(int, bounds))] if bounds else lists[name]
        if part == "assembly":
            for row in range(0, len(values), 8):
                print(".word", ", ".join(f"0x{value >> 32:08x}" for value in values[row:row + 8]))
        elif part == "high":
            c_table.rows(value >> 32 for value in values)
        else:
            c_table.rows(values, 32 if part == "low" else 64)


if __name__ == "__main__":
    main()
