keelboot_sources(blake2s.c)
keelboot_sources(FOR_SPEED blake2s_blocks.c)
