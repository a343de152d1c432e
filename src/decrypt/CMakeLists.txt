keelboot_sources(key_record.c ecies.c aes_wrap.c cipher.c view.c copies.c swaps.c)
keelboot_sources(digest_gate.c ciphertext_gate.c)
