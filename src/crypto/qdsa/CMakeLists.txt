keelboot_sources(check.c encoding.c field.c hash.c key_check.c ladder.c permute800.c qdsv.c
                 scalar.c secret.c secret_product.c verify.c)
keelboot_sources(FOR_SPEED product.c reflect.c)
