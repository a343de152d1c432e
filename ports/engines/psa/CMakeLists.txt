# Compiled with the program that links it, which also supplies the PSA library and its headers.
add_library(keelboot_psa INTERFACE)
target_sources(keelboot_psa INTERFACE hashes.c signatures.c)
target_include_directories(keelboot_psa INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_link_libraries(keelboot_psa INTERFACE keelboot_device)
