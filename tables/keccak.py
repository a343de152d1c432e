"""The round constants of Keccak-f[1600] (FIPS 202, algorithms 5 and 6)."""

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


c_table.banner()
c_table.rows(word for constant in round_constants() for word in c_table.limbs(constant, 2))
