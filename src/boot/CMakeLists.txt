keelboot_sources(boot.c publish.c)
keelboot_sources(audit.c)
