# Sets KEELBOOT_TOOL for a project that has keelboot's source. That project's compiler is the
# device's, so the tool gets a build of its own, unless KEELBOOT_TOOL names one that exists already.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/host)
set(KEELBOOT_TOOL ${folder}/keelboot CACHE FILEPATH "The keelboot command, built for the host")
if(NOT KEELBOOT_TOOL STREQUAL ${folder}/keelboot)
  return()
endif()

find_program(KEELBOOT_HOST_COMPILER NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH REQUIRED
             DOC "The C compiler for the keelboot command")
include(ExternalProject)
ExternalProject_Add(keelboot_tool
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${folder}
  # The empty settings hide those of the environment, which are meant for the device.
  CMAKE_ARGS -DCMAKE_C_COMPILER=${KEELBOOT_HOST_COMPILER} -DCMAKE_TOOLCHAIN_FILE= -DCMAKE_C_FLAGS=
             -DCMAKE_EXE_LINKER_FLAGS=
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target keelboot
  BUILD_BYPRODUCTS ${KEELBOOT_TOOL}
  BUILD_ALWAYS TRUE
  INSTALL_COMMAND "")
