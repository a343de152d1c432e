keelboot_sources(poly1305.c)
keelboot_sources(FOR_SPEED poly1305_blocks.c)
