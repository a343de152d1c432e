keelboot_sources(authenticate.c classic.c reader.c)
