bench_scheme(rsa2048 small fast prepared)
bench_scheme(rsa3072 small fast prepared)
bench_scheme(rsa2048_pkcs1 small fast prepared)
bench_scheme(rsa3072_pkcs1 small fast prepared)
