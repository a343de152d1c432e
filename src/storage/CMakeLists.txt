keelboot_sources(area.c memory_driver.c shared.c state.c trailer.c)
