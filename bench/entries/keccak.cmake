bench_hash(shake128 crypto/keccak/keccak.h kb_keccak fast)
bench_hash(shake256 crypto/keccak/keccak.h kb_keccak fast small)
bench_entry(sha3-256-fast bench_hash hash.c BENCH_HASH=kb_sha3_256_fast
            BENCH_HEADER="crypto/keccak/keccak.h" BENCH_STATE=kb_keccak)
