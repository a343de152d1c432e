keelboot_sources(confirm.c report.c stage.c)
