keelboot_sources(area.c known_layout.c memory_driver.c shared.c state.c trailer.c)
keelboot_sources(audit_read.c audit_write.c)
