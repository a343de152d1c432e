keelboot_sources(key_record.c ecies.c aes_wrap.c cipher.c gates.c view.c copies.c swaps.c)
