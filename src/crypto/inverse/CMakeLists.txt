keelboot_sources(inverse.c)
keelboot_sources(FOR_SPEED divsteps.c transform.c)
