find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(TOOL REQUIRED IMPORTED_TARGET libelf jansson inih)

# Everything but main.c, for the tests and the benchmark to link as well.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(keelboot_host STATIC ${sources})
target_include_directories(keelboot_host PUBLIC .)
target_link_libraries(keelboot_host PUBLIC keelboot_sim OpenSSL::Crypto PkgConfig::TOOL m)

add_executable(keelboot main.c)
target_compile_definitions(keelboot PRIVATE KEELBOOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(keelboot PRIVATE keelboot_host)
if(KEELBOOT_SANITIZE)
  set_target_properties(keelboot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  set_target_properties(keelboot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT})
endif()
