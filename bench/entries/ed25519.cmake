bench_scheme(ed25519 fast prepared small)
