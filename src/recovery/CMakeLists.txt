keelboot_sources(entry.c smp.c slots.c upload.c audit.c frame.c cbor.c)
