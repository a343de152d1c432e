keelboot_sources(challenge.c encoding.c fast.c point.c prepare.c prepared.c scalars.c shorten.c)
keelboot_sources(small.c small_multiply.c)
