file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(keelboot_sim STATIC ${sources})
target_include_directories(keelboot_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(keelboot_sim PUBLIC keelboot_device)
