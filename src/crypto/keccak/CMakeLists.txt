keelboot_sources(hashes.c permute.c permute_small.c sponge.c sponge_small.c)
