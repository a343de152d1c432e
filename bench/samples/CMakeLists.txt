file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(keelboot_samples STATIC ${sources})
target_include_directories(keelboot_samples PUBLIC ..)
target_link_libraries(keelboot_samples PUBLIC keelboot_host)
