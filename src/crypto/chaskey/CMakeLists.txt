keelboot_sources(chaskey.c)
keelboot_sources(FOR_SPEED chaskey_blocks.c)
