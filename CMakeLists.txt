cmake_minimum_required(VERSION 3.22)
file(STRINGS include/keelboot/version.h version REGEX "^#define KB_VERSION_[A-Z]+ [0-9]")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(keelboot VERSION ${version} LANGUAGES C ASM
        DESCRIPTION "A secure bootloader for microcontrollers")

# Inside another project, keelboot offers what its installed package does.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/host_tool.cmake)
  include(cmake/firmware.cmake)
  return()
endif()

option(KEELBOOT_WERROR "Treat compiler warnings as errors" OFF)
option(KEELBOOT_SANITIZE "Build the tests, with everything under ASan and UBSan" OFF)
option(KEELBOOT_FUZZ "With KEELBOOT_SANITIZE and Clang: guide libFuzzer by coverage" OFF)
option(KEELBOOT_COVERAGE "With KEELBOOT_SANITIZE and Clang: count branches instead" OFF)
option(KEELBOOT_BENCH "Build the benchmark and the tests, which need Unicorn" OFF)
set(KEELBOOT_OUTPUT "${PROJECT_BINARY_DIR}" CACHE PATH
    "Where the builds for all cores meet: the tool, boards/, bench/ and kernels/")
set(KEELBOOT_TOOL "${PROJECT_SOURCE_DIR}/build/keelboot" CACHE FILEPATH
    "The keelboot command, built for the host")
set(KEELBOOT_KEY "${KEELBOOT_OUTPUT}/keys/development.pem" CACHE FILEPATH
    "The private key of the example boards")

include(cmake/warnings.cmake)
include(cmake/flags.cmake)
include(cmake/sources.cmake)
include(cmake/firmware.cmake)

add_subdirectory(src)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(sim)
  add_subdirectory(tool)
endif()
add_subdirectory(ports)
if(NOT CMAKE_CROSSCOMPILING AND NOT KEELBOOT_SANITIZE)
  include(cmake/package/install.cmake)
  include(cmake/package/cpack.cmake)
endif()
if(NOT KEELBOOT_BENCH)
  return()
endif()
if(NOT KEELBOOT_CORE STREQUAL a64) # the meter has no model of it
  add_subdirectory(bench)
endif()
add_subdirectory(examples)
if(KEELBOOT_SANITIZE)
  enable_testing()
endif()
add_subdirectory(tests)
