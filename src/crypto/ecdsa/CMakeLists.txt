keelboot_sources(curves.c der.c scalars.c small.c)
