"""The twiddle factors of ML-DSA's transform, in the order in which a radix-4 pass reads them."""

import c_table

Q = 8380417
ROOT = 1753  # of order 512


def twiddle(index: int) -> list[int]:
    """Returns zeta[index] of FIPS 204, centred on zero, and that times 2^32 / q, rounded."""
    zeta = pow(ROOT, int(f"{index:08b}"[::-1], 2), Q)
    if zeta > Q // 2:
        zeta -= Q
    return [zeta, (zeta * 2**33 + Q) // (2 * Q)]


def main() -> None:
    c_table.banner()
    for first in (1, 4, 16, 64):
        for block in range(first, 2 * first):
            pairs = (twiddle(index) for index in (block, 2 * block, 2 * block + 1))
            cells = (f"{{{value}, {quotient}}}," for value, quotient in pairs)
            print(" ".join(cells))


if __name__ == "__main__":
    main()
