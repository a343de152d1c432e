keelboot_sources(key_record.c ecies.c aes_wrap.c cipher.c gate.c view.c copies.c swaps.c)
