keelboot_sources(hmac.c hkdf.c)
