keelboot_subdirectories()
