keelboot_sources(image.c)
