keelboot_sources(FOR_SPEED add.c fold.c multiply.c)
keelboot_sources(canonical.c)
