# Everything that can run on a device. The linker keeps what a configuration points at.
add_library(keelboot_device STATIC)
target_include_directories(keelboot_device PUBLIC ${PROJECT_SOURCE_DIR}/include .)
keelboot_subdirectories()
