keelboot_sources(x25519.c p256.c secret_product.c)
