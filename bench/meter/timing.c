#include "meter/timing.h"

const struct timing timing_m0 = {.taken_branch = 2};
const struct timing timing_m0plus = {.taken_branch = 1};
const struct timing timing_m3 = {
    .pipelined = true, .taken_branch = 2, .mla = 2, .long_mul = 5, .long_mla = 7};
const struct timing timing_m4 = {
    .pipelined = true, .taken_branch = 2, .mla = 1, .long_mul = 1, .long_mla = 1};

enum { REG_SP = 13, REG_PC = 15, REG_NONE = 16, DIVIDE_CYCLES = 7 };
enum kind { FIXED, IF_THEN, LOAD, STORE };

struct op {
    enum kind kind;
    unsigned cycles;            /* FIXED only */
    unsigned data, base, index; /* registers of a LOAD or STORE */
};

static struct op fixed(unsigned cycles)
{
    return (struct op){.kind = FIXED, .cycles = cycles};
}

static struct op transfer(bool load, unsigned data, unsigned base, unsigned index)
{
    return (struct op){load ? LOAD : STORE, 0, data, base, index};
}

static struct op multiple(unsigned registers)
{
    return fixed(1 + (unsigned)__builtin_popcount(registers));
}

static struct op decode_narrow(unsigned a)
{
    bool load = a & 0x0800;
    if ((a & 0xF800) == 0x4800)
        return transfer(true, a >> 8 & 7, REG_PC, REG_NONE);
    if ((a & 0xF000) == 0x5000)
        return transfer((a >> 9 & 7) >= 3, a & 7, a >> 3 & 7, a >> 6 & 7);
    if (a >= 0x6000 && a < 0x9000)
        return transfer(load, a & 7, a >> 3 & 7, REG_NONE);
    if ((a & 0xF000) == 0x9000)
        return transfer(load, a >> 8 & 7, REG_SP, REG_NONE);
    if ((a & 0xF600) == 0xB400)
        return multiple(a & 0x1FF); /* PUSH, POP */
    if ((a & 0xF000) == 0xC000)
        return multiple(a & 0xFF); /* STM, LDM */
    if ((a & 0xFF00) == 0xBF00 && (a & 15))
        return (struct op){.kind = IF_THEN};
    return fixed(1);
}

static struct op decode_wide(const struct timing *core, unsigned a, unsigned b)
{
    if (!core->pipelined)
        return fixed(2); /* Armv6-M: BL and the system instructions */
    if ((a & 0xFE40) == 0xE800)
        return multiple(b);
    if ((a & 0xFE40) == 0xE840)
        return fixed(a & 0x0120 ? 3 : 2); /* LDRD, STRD; TBB, LDREX */
    if ((a & 0xFE00) == 0xF800) {
        bool indexed = !(a & 0x80) && !(b & 0x0FC0) && (a & 15) != REG_PC;
        return transfer(a & 0x10, b >> 12, a & 15, indexed ? b & 15 : REG_NONE);
    }
    if ((a & 0xFFF0) == 0xFB00)
        return fixed(b >> 12 == REG_PC ? 1 : core->mla);
    if ((a & 0xFFD0) == 0xFB90)
        return fixed(DIVIDE_CYCLES);
    if ((a & 0xFF80) == 0xFB80)
        return fixed(a & 0x40 ? core->long_mla : core->long_mul);
    if ((a & 0xFFE0) == 0xEC40)
        return fixed(2); /* VMOV, two registers */
    if ((a & 0xFF20) == 0xED00)
        return fixed(b & 0x100 ? 3 : 2); /* VLDR, VSTR */
    if ((a & 0xFE00) == 0xEC00)
        return fixed(1 + (b & 0xFF)); /* VLDM, VSTM */
    return fixed(1);
}

static unsigned cycles_after(const struct timing *core, struct op op, struct op last,
                             bool last_wide)
{
    if (op.kind == FIXED)
        return op.cycles;
    if (op.kind == IF_THEN)
        return last_wide; /* folds into a 16-bit instruction before it */
    if (!core->pipelined)
        return 2;
    bool overlaps = last.kind == LOAD && last.data != op.base && last.data != op.index;
    if (op.kind == STORE)
        return overlaps || op.index == REG_NONE ? 1 : 2;
    return overlaps ? 1 : 2;
}

static unsigned halfword(const uint8_t *code)
{
    return code[0] | (unsigned)code[1] << 8;
}

struct cost thumb_cost(const struct timing *core, const uint8_t *code, size_t size)
{
    struct cost cost = {0};
    struct op last = fixed(1);
    bool last_wide = true;
    for (size_t at = 0; at + 2 <= size; cost.instructions++) {
        unsigned a = halfword(code + at);
        bool wide = a >= 0xE800 && at + 4 <= size;
        struct op op = wide ? decode_wide(core, a, halfword(code + at + 2)) : decode_narrow(a);
        cost.cycles += cycles_after(core, op, last, last_wide);
        last = op;
        last_wide = wide;
        at += wide ? 4 : 2;
    }
    return cost;
}

struct cost riscv_cost(const uint8_t *code, size_t size)
{
    uint32_t count = 0;
    for (size_t at = 0; at < size; at += (code[at] & 3) == 3 ? 4 : 2)
        count++;
    return (struct cost){count, count};
}
