/* The idioms that keep one skipped instruction from deciding anything. Each binds the compiler, so
 * none rests on how it has used its registers. docs/internals/glitches.md says where each is used.
 *
 * A skip spoils one value or passes one branch. So whatever matters travels twice, by two ways that
 * share no instruction, and the two meet where the result is used. */
#ifndef KEELBOOT_HARDENING_H
#define KEELBOOT_HARDENING_H

#include <stdint.h>

#include "keelboot/linkage.h"

KB_BEGIN_C

/* Hides a value from the optimiser, which would otherwise fold a repeated check into one. */
static inline __attribute__((always_inline)) uint32_t kb_opaque(uint32_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* The same for an address. What is reached through the result shares one register, so a check of
 * one member vouches for the address of the others. */
static inline __attribute__((always_inline)) void *kb_pinned(void *address)
{
    __asm__ volatile("" : "+r"(address));
    return address;
}

/* A load of its own, for the second way: the register that holds the first may be the spoilt one.
 */
#define KB_AFRESH(place) (*(const volatile __typeof__(place) *)&(place))

/* Two stores. A skipped one would leave what lay there before, which may be a word of the image. */
#define KB_STORE_TWICE(place, value)                                                               \
    do {                                                                                           \
        (place) = (value);                                                                         \
        __asm__ volatile("" : "+m"(place));                                                        \
        (place) = (value);                                                                         \
    } while (0)

/* All ones unless `doubt` is 0. It takes no branch, so there is none to skip. */
static inline __attribute__((always_inline)) uint32_t kb_spoiler(uint32_t doubt)
{
    return -((doubt | -doubt) >> 31);
}

/* For a function whose callers must assume nothing about it: neither that a second call gives the
 * same, nor that it never returns, after which a skipped call would run into whatever lies next. */
#if __has_attribute(noipa)
#define KB_APART __attribute__((noipa))
#else
#define KB_APART __attribute__((noinline, optnone))
#endif

/* After a copy or a comparison, the registers for arguments hold words of the image, or pointers
 * into it. A skipped move would pass one on to the next call, or make it the call's target. */
static inline __attribute__((always_inline)) void kb_clear_free_registers(void)
{
#ifdef __thumb__
    __asm__ volatile(".syntax unified\n movs r0, #0\n movs r1, #0\n movs r2, #0\n movs r3, #0"
                     :
                     :
                     : "r0", "r1", "r2", "r3", "cc");
#endif
}

/* A kernel leaves words of the image below the stack pointer. The next function's frame lies there,
 * and a skipped store would make one of them a variable of that function. */
static KB_APART __attribute__((unused)) void kb_clear_free_stack(void)
{
    volatile uint64_t words[10];

    for (unsigned i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = 0;
}

KB_END_C

#endif
