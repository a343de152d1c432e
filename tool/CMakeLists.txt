find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(TOOL REQUIRED IMPORTED_TARGET libelf liblzma jansson inih p11-kit-1)

# Everything but main.c, for the tests and the benchmark to link as well.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(keelboot_host STATIC ${sources})
target_include_directories(keelboot_host PUBLIC .)
target_link_libraries(keelboot_host PUBLIC keelboot_sim OpenSSL::Crypto PkgConfig::TOOL m)

# The tool carries the benchmark's record, as the characters of an array.
set(figures)
foreach(table results details chips)
  set(path ${PROJECT_SOURCE_DIR}/bench/recorded/${table}.tsv)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} digits HEX)
  string(APPEND figures ${digits})
endforeach()
string(REGEX REPLACE ".." "0x\\0,\n" figures "${figures}")
file(CONFIGURE OUTPUT generated/recorded_figures.inc CONTENT "${figures}")
set_source_files_properties(record/record.c PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

include(starter/embed.cmake)
include(export/embed.cmake)

add_executable(keelboot main.c)
target_link_libraries(keelboot PRIVATE keelboot_host)
if(KEELBOOT_COVERAGE) # the report is made from this program, so it holds even what nothing calls
  target_sources(keelboot PRIVATE $<TARGET_OBJECTS:keelboot_device>)
endif()
if(KEELBOOT_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU) # the tests start it thousands of times
  target_link_options(keelboot PRIVATE -static-libasan -static-libubsan -no-pie)
endif()
if(KEELBOOT_SANITIZE)
  set_target_properties(keelboot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  set_target_properties(keelboot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT})
endif()
