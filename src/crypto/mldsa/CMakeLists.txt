keelboot_sources(fast.c prepare.c prepared.c sets.c small.c steps.c twiddles.c)
keelboot_sources(FOR_SPEED accumulate.c expand.c high_bits.c ntt.c product.c unpack.c)
