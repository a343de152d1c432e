find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(TOOL REQUIRED IMPORTED_TARGET libelf jansson inih)

# Everything but main.c, for the tests and the benchmark to link as well.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(keelboot_host STATIC ${sources})
target_include_directories(keelboot_host PUBLIC .)
target_link_libraries(keelboot_host PUBLIC keelboot_device OpenSSL::Crypto PkgConfig::TOOL)
