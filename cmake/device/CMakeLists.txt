# The device's libraries inside another project, for KEELBOOT_CORE. firmware.cmake adds this folder.
cmake_minimum_required(VERSION 3.22)
enable_language(C ASM)
get_filename_component(PROJECT_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
set(KEELBOOT_BOARDS "")

include(../flags.cmake)
include(../sources.cmake)
add_subdirectory(${PROJECT_SOURCE_DIR}/src src)
add_subdirectory(${PROJECT_SOURCE_DIR}/ports ports)
