keelboot_sources(encrypt.c decrypt.c ctr.c cmac.c unwrap.c)
keelboot_sources(FOR_SPEED planes.c)
