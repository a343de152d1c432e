keelboot_sources(multiply.c linear.c formulas.c point.c verify.c fast.c prepared.c prepare.c)
