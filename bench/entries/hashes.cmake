bench_hash(sha256 crypto/sha2/sha2.h kb_sha256_state fast small)
bench_hash(sha384 crypto/sha2/sha2.h kb_sha512_state fast small)
bench_hash(sha512 crypto/sha2/sha2.h kb_sha512_state fast compact small)
