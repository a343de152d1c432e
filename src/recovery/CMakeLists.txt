keelboot_sources(entry.c smp.c slots.c upload.c frame.c cbor.c)
