keelboot_sources(boot.c publish.c)
