keelboot_sources(fdt.c fit.c linux.c linux_tree.c)
