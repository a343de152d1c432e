keelboot_sources(candidates.c strategy.c trial.c)
keelboot_sources(swap.c swap_differences.c overwrite.c direct.c dual_bank.c ram_load.c)
