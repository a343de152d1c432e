keelboot_sources(area.c memory_driver.c)
