keelboot_sources(FOR_SPEED recode.c)
