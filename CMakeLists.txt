cmake_minimum_required(VERSION 3.22)
file(STRINGS include/keelboot/version.h version REGEX "^#define KB_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(keelboot VERSION ${version} LANGUAGES C ASM
        DESCRIPTION "A secure bootloader for microcontrollers")

option(KEELBOOT_WERROR "Treat compiler warnings as errors" OFF)
option(KEELBOOT_SANITIZE "Build the tests, with everything under ASan and UBSan" OFF)
set(KEELBOOT_OUTPUT "${PROJECT_SOURCE_DIR}/build" CACHE PATH
    "Where the builds for all cores meet: the tool, boards/, bench/ and kernels/")

include(cmake/flags.cmake)
include(cmake/sources.cmake)

add_subdirectory(src)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(sim)
  add_subdirectory(tool)
endif()
add_subdirectory(bench)
if(KEELBOOT_SANITIZE)
  enable_testing()
endif()
add_subdirectory(tests)
