# Builds bootloaders and applications from a board file. docs/boards.md shows both functions.

set(KEELBOOT_TOOL "${PROJECT_SOURCE_DIR}/build/keelboot" CACHE FILEPATH
    "The keelboot command, built for the host")
set(KEELBOOT_KEY "${PROJECT_SOURCE_DIR}/build/keys/development.pem" CACHE FILEPATH
    "The private key of the example boards")

# Sets RESULT to whether the board file names the core that is being built for.
function(keelboot_board_has_core board result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${board})
  file(STRINGS ${board} ${result} REGEX "^[ \t]*core[ \t]*=[ \t]*${KEELBOOT_CORE}([ \t].*)?$")
  if(${result})
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# What both kinds of program share. Reads the caller's arg_BOARD, arg_SOURCES and arg_OUTPUT, and
# sets `stem` there to the output's path without a suffix.
function(_keelboot_add_program target inputs)
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_BOARD)
    message(FATAL_ERROR "${target}: give BOARD and only known keywords: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(stem ${target})
  if(arg_OUTPUT)
    set(stem ${arg_OUTPUT})
  endif()
  cmake_path(ABSOLUTE_PATH stem BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET stem PARENT_PATH folder)
  cmake_path(GET stem FILENAME name)
  set(stem ${stem} PARENT_SCOPE)

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target}.generated)
  add_custom_command(
    OUTPUT ${generated}/config.c ${generated}/link.ld
    COMMAND ${KEELBOOT_TOOL} configure --board ${arg_BOARD} --core ${KEELBOOT_CORE} ${ARGN}
            --depfile ${generated}/config.d ${generated}
    DEPENDS ${KEELBOOT_TOOL} ${arg_BOARD} ${inputs}
    DEPFILE ${generated}/config.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

  add_executable(${target} ${generated}/config.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE keelboot_ports)
  target_link_options(${target} PRIVATE -T${generated}/link.ld)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .elf
                        RUNTIME_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${generated}/link.ld)
  add_custom_command(TARGET ${target} POST_BUILD BYPRODUCTS ${stem}.bin
                     COMMAND ${CMAKE_OBJCOPY} -O binary ${stem}.elf ${stem}.bin VERBATIM)
endfunction()

# keelboot_add_bootloader(TARGET BOARD board.ini [KEYS file...] [DECRYPT_KEY file]
#                         [SOURCES file...] [OUTPUT stem])
#
# Makes STEM.elf and STEM.bin. It trusts KEYS, of which only the public halves are used, and the
# board file's own keys. SOURCES may hold drivers, and a main() in place of the standard one.
function(keelboot_add_bootloader target)
  cmake_parse_arguments(arg "" "BOARD;OUTPUT;DECRYPT_KEY" "KEYS;SOURCES" ${ARGN})
  list(TRANSFORM arg_KEYS PREPEND --key= OUTPUT_VARIABLE keys)
  if(arg_DECRYPT_KEY)
    list(APPEND keys --decrypt-key=${arg_DECRYPT_KEY})
    list(APPEND arg_KEYS ${arg_DECRYPT_KEY})
  endif()
  _keelboot_add_program(${target} "${arg_KEYS}" ${keys})
endfunction()

# keelboot_add_application(TARGET BOARD board.ini SOURCES file... [IMAGE name] [SLOT secondary]
#                          [KEY file VERSION version [SIGN_OPTIONS option...]] [OUTPUT stem])
#
# Makes STEM.elf and STEM.bin, linked for the board's slot, and with a KEY also STEM.signed.bin.
function(keelboot_add_application target)
  cmake_parse_arguments(arg "" "BOARD;OUTPUT;IMAGE;SLOT;KEY;VERSION" "SOURCES;SIGN_OPTIONS" ${ARGN})
  set(which)
  if(DEFINED arg_IMAGE)
    list(APPEND which --image ${arg_IMAGE})
  endif()
  if(arg_SLOT)
    list(APPEND which --slot ${arg_SLOT})
  endif()
  _keelboot_add_program(${target} "" --application ${which})

  if(arg_KEY)
    add_custom_command(
      OUTPUT ${stem}.signed.bin
      COMMAND ${KEELBOOT_TOOL} sign --board ${arg_BOARD} ${which} --key ${arg_KEY}
              --version=${arg_VERSION} ${arg_SIGN_OPTIONS} ${stem}.elf ${stem}.signed.bin
      DEPENDS ${target} ${arg_BOARD} ${arg_KEY}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
    add_custom_target(${target}_signed ALL DEPENDS ${stem}.signed.bin)
  endif()
endfunction()
