bench_scheme(qdsa fast)
bench_entry(bobjr-fast bench_hash hash.c BENCH_HASH=kb_qdsa_hash BENCH_HEADER="crypto/qdsa/qdsa.h"
            BENCH_STATE=kb_qdsa_sponge)
