"""Constants of the NIST curves (SP 800-186), and multiples of their generators.

usage: ecdsa.py p256|p384[-window|-comb]
"""

import sys
from functools import cache, reduce
from typing import NamedTuple

import c_table

Point = tuple[int, int]


class Curve(NamedTuple):
    """y^2 = x^3 - 3x + b modulo p, with a generator of order n."""

    limbs: int
    p: int
    n: int
    generator: Point

    def montgomery(self, value: int) -> int:
        return (value << 32 * self.limbs) % self.p

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 - 3, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x = (slope * slope - x1 - x2) % self.p
        return x, (slope * (x1 - x) - y1) % self.p

    @cache
    def power_of_two(self, exponent: int) -> Point:
        """2^exponent times the generator."""
        if exponent == 0:
            return self.generator
        half = self.power_of_two(exponent - 1)
        return self.add(half, half)

    def multiple(self, factor: int) -> Point:
        """By the non-adjacent form, in which a comb's factor has one term for each tooth."""
        terms = []
        for exponent in range(factor.bit_length() + 1):
            x, y = self.power_of_two(exponent)
            if factor & 1:
                sign = 2 - factor % 4
                terms.append((x, sign * y % self.p))
                factor -= sign
            factor >>= 1
        return reduce(self.add, terms)


P256 = Curve(
    8,
    2**256 - 2**224 + 2**192 + 2**96 - 1,
    0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    (0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
     0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5),
)
P384 = Curve(
    12,
    2**384 - 2**128 - 2**96 + 2**32 - 1,
    2**384 - 2**192 + 0xC7634D81F4372DDF581A0DB248B0A77AECEC196ACCC52973,
    (0xAA87CA22BE8B05378EB1C71EF320AD746E1D3B628BA79B98 << 192
     | 0x59F741E082542A385502F25DBF55296C3A545E3872760AB7,
     0x3617DE4A96262C6F5D9E98BF9292DC29F8F41DBD289A147C << 192
     | 0xE9DA3113B5F0B8C00A60B1CE1D7E819D7A431D7C90EA0E5F),
)

WINDOW_WIDTH = 7
COMB_TEETH = 7


def print_constants(curve: Curve) -> None:
    x, y = curve.generator
    for name, value in {
        "p": curve.p,
        "n": curve.n,
        "G.x R": curve.montgomery(x),
        "G.y R": curve.montgomery(y),
        "b R": curve.montgomery(y * y - x**3 + 3 * x),
        "R^2": curve.montgomery(curve.montgomery(1)),
    }.items():
        print(f"/* {name} */")
        c_table.rows(c_table.limbs(value, curve.limbs))


def print_multiples(curve: Curve, factors: list[int]) -> None:
    for factor in factors:
        for opening, value, closing in zip(("{{", "{"), curve.multiple(factor), ("},", "}},")):
            limbs = c_table.limbs(curve.montgomery(value), curve.limbs)
            print(f"{opening:>2}" + ", ".join(f"0x{limb:08x}" for limb in limbs) + closing)


def comb_factor(curve: Curve, entry: int) -> int:
    spacing = -(-32 * curve.limbs // COMB_TEETH)
    signs = entry | 1 << COMB_TEETH - 1
    return sum((1 if signs >> tooth & 1 else -1) << spacing * tooth
               for tooth in range(COMB_TEETH))


def main(table: str) -> None:
    c_table.banner()
    name, _, part = table.partition("-")
    curve = {"p256": P256, "p384": P384}[name]
    if part == "window":
        print_multiples(curve, list(range(1, 2**(WINDOW_WIDTH - 1), 2)))
    elif part == "comb":
        print_multiples(curve, [comb_factor(curve, entry)
                                for entry in range(2**(COMB_TEETH - 1))])
    else:
        print_constants(curve)


if __name__ == "__main__":
    main(sys.argv[1])
