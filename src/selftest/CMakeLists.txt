keelboot_sources(run.c tests.c)
