keelboot_sources(add.c limbs.c montgomery.c mul256.c row.c sqr256.c)
