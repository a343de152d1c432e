keelboot_sources(multiply.c linear.c formulas.c point.c verify.c fast.c prepare.c)
keelboot_sources(FOR_SPEED prepared.c)
