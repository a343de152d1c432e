# Builds bootloaders and applications from a board file, and signs. See docs/reference/cmake.md.
# Whoever includes this sets KEELBOOT_TOOL. Relative paths count from the caller's source folder.
include(${CMAKE_CURRENT_LIST_DIR}/guard.cmake)

# Sets RESULT to the core that a board file names.
function(keelboot_board_core board result)
  cmake_path(ABSOLUTE_PATH board)
  if(NOT EXISTS ${board})
    message(FATAL_ERROR "${board}: there is no such board file; `keelboot init` writes one")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${board})
  file(STRINGS ${board} line REGEX "^[ \t]*[Cc][Oo][Rr][Ee][ \t]*[=:]")
  string(TOLOWER "${line}" line)
  if(NOT line MATCHES "[=:][ \t\"']*([a-z0-9]+)")
    message(FATAL_ERROR "${board}: the core is not named; add a line such as `core = m4` to [board]")
  endif()
  set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Sets RESULT to whether the board file names the core that is being built for.
function(keelboot_board_has_core board result)
  keelboot_board_core(${board} core)
  string(COMPARE EQUAL ${core} "${KEELBOOT_CORE}" has_core)
  set(${result} ${has_core} PARENT_SCOPE)
endfunction()

# In another project, the first board decides which core the libraries are built for.
function(_keelboot_add_libraries board)
  if(NOT CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "${board}: this build is for the host; set CMAKE_TOOLCHAIN_FILE to a file "
                        "such as those in ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/toolchains")
  endif()
  keelboot_board_core(${board} KEELBOOT_CORE)
  if(NOT TARGET keelboot_ports)
    add_subdirectory(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device ${CMAKE_BINARY_DIR}/keelboot-device
                     EXCLUDE_FROM_ALL)
  endif()
  get_property(core GLOBAL PROPERTY KEELBOOT_CORE)
  if(NOT core STREQUAL KEELBOOT_CORE)
    message(FATAL_ERROR "${board}: its core is ${KEELBOOT_CORE}, and this build is for ${core}; "
                        "give each core a build folder of its own")
  endif()
endfunction()

# Sets RESULT to what a command that runs the tool depends on.
function(_keelboot_tool_inputs result)
  set(${result} ${KEELBOOT_TOOL} PARENT_SCOPE)
  if(TARGET keelboot_tool)
    set(${result} keelboot_tool ${KEELBOOT_TOOL} PARENT_SCOPE)
  endif()
endfunction()

# A bootloader's configuration is compiled in one unit with the engine; engine.inc says why.
function(keelboot_compile_with_engine config)
  set(options -include boot/engine.inc)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU) # passes that make this code larger, even under -Os
    list(APPEND options -fno-move-loop-invariants -fno-tree-coalesce-vars -fno-code-hoisting
         -fno-guess-branch-probability -fno-tree-tail-merge -fno-tree-sink)
  endif()
  set_source_files_properties(${config} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# What both kinds of program share. Reads the caller's arg_BOARD, arg_SOURCES and arg_OUTPUT, and
# sets `stem` there to the output's path without a suffix, and `generated` to a folder of its own.
function(_keelboot_add_program target inputs)
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_BOARD)
    message(FATAL_ERROR "${target}: give BOARD and only known keywords: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_BOARD) # and with it, the paths in the depfile
  _keelboot_add_libraries(${arg_BOARD})
  set(stem ${target})
  if(arg_OUTPUT)
    set(stem ${arg_OUTPUT})
  endif()
  cmake_path(ABSOLUTE_PATH stem BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET stem PARENT_PATH folder)
  cmake_path(GET stem FILENAME name)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target}.generated)
  set(stem ${stem} PARENT_SCOPE)
  set(generated ${generated} PARENT_SCOPE)

  _keelboot_tool_inputs(tool)
  add_custom_command(
    OUTPUT ${generated}/config.c ${generated}/link.ld
    COMMAND ${KEELBOOT_TOOL} configure --board ${arg_BOARD} ${ARGN}
            --depfile ${generated}/config.d ${generated}
    DEPENDS ${tool} ${arg_BOARD} ${inputs}
    DEPFILE ${generated}/config.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

  # Link-time optimisation needs the libraries' options, which the caller's folder may lack.
  add_executable(${target} ${generated}/config.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE keelboot_ports)
  target_compile_features(${target} PRIVATE c_std_11)
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:keelboot_device,COMPILE_OPTIONS>)
  target_link_options(${target} PRIVATE $<TARGET_PROPERTY:keelboot_device,LINK_OPTIONS>
                      -T${generated}/link.ld)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .elf
                        RUNTIME_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${generated}/link.ld)
  # What is made from a decryption key is as private as the key.
  set(private sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/keep_private.sh ${generated}/config.c)
  foreach(step C_COMPILER_LAUNCHER C_LINKER_LAUNCHER)
    get_property(launcher TARGET ${target} PROPERTY ${step})
    set_property(TARGET ${target} PROPERTY ${step} ${private} ${launcher})
  endforeach()
  add_custom_command(
    TARGET ${target} POST_BUILD BYPRODUCTS ${stem}.bin
    COMMAND ${private} ${CMAKE_OBJCOPY} -O binary ${stem}.elf ${stem}.bin
    VERBATIM)
endfunction()

# keelboot_add_bootloader(TARGET BOARD board.ini [KEYS file...] [DECRYPT_KEY file]
#                         [PRODUCTION | DEVELOPMENT] [SOURCES file...] [OUTPUT stem])
#
# Makes STEM.elf, STEM.bin and the bill of materials STEM.cdx.json. It trusts KEYS, of which only
# the public halves are used, and the board file's own keys. SOURCES may hold drivers, and a main()
# in place of the standard one. With PRODUCTION, a development key or waiver fails the build. Only
# DEVELOPMENT allows a key that is published.
#
# For a board with [stages], it also makes STEM-second-copy and STEM-first-stage. For one with
# [mcuboot], it makes STEM-installer and, unless MCUboot is locked, STEM-gate.
function(keelboot_add_bootloader target)
  _keelboot_add_copy(${target} "" ${ARGN})
  cmake_parse_arguments(arg "PRODUCTION;DEVELOPMENT" "BOARD;OUTPUT;DECRYPT_KEY" "KEYS;SOURCES"
                        ${ARGN})
  file(STRINGS ${arg_BOARD} lines)
  string(TOLOWER ";${lines}" lines)
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT ${target})
  endif()
  if(lines MATCHES ";[ \t]*\\[[ \t]*stages[ \t]*\\]")
    _keelboot_add_copy(${target}_second_copy --stage=second-copy ${ARGN}
                       OUTPUT ${arg_OUTPUT}-second-copy)
    add_dependencies(${target} ${target}_second_copy)
    _keelboot_add_companion(${target} first-stage stages/first.c --stage=first)
  endif()
  if(lines MATCHES ";[ \t]*\\[[ \t]*mcuboot[ \t]*\\]")
    _keelboot_add_companion(${target} installer installer/main.c --stage=installer)
    if(NOT lines MATCHES ";[ \t]*locked[ \t]*[=:][ \t\"']*(yes|true|on|1)")
      _keelboot_add_companion(${target} gate installer/gate.c --stage=gate)
    endif()
  endif()
endfunction()

# A further program of the caller's bootloader. Its main() is the first that the linker sees, and
# the caller's drivers come from an archive.
function(_keelboot_add_companion bootloader name main)
  string(MAKE_C_IDENTIFIER ${bootloader}_${name} target)
  if(arg_SOURCES AND NOT TARGET ${bootloader}_drivers)
    add_library(${bootloader}_drivers STATIC ${arg_SOURCES})
    target_link_libraries(${bootloader}_drivers PUBLIC keelboot_ports)
    target_compile_options(${bootloader}_drivers PRIVATE
                           $<TARGET_PROPERTY:keelboot_device,COMPILE_OPTIONS>)
  endif()
  set(arg_SOURCES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../ports/${main})
  set(arg_OUTPUT ${arg_OUTPUT}-${name})
  _keelboot_add_program(${target} "" ${ARGN})
  if(TARGET ${bootloader}_drivers)
    target_link_libraries(${target} PRIVATE ${bootloader}_drivers)
  endif()
  add_dependencies(${bootloader} ${target})
endfunction()

function(_keelboot_add_copy target stage)
  cmake_parse_arguments(arg "PRODUCTION;DEVELOPMENT" "BOARD;OUTPUT;DECRYPT_KEY" "KEYS;SOURCES"
                        ${ARGN})
  list(TRANSFORM arg_KEYS PREPEND --key= OUTPUT_VARIABLE keys)
  list(TRANSFORM arg_DECRYPT_KEY PREPEND --decrypt-key= OUTPUT_VARIABLE decrypt_key)
  set(purpose)
  if(arg_PRODUCTION)
    list(APPEND purpose --production)
  endif()
  if(arg_DEVELOPMENT)
    list(APPEND purpose --development)
  endif()
  _keelboot_add_program(${target} "${arg_KEYS};${arg_DECRYPT_KEY}" ${keys} ${decrypt_key}
                        ${purpose} ${stage})
  keelboot_guard_returns(${target})
  keelboot_compile_with_engine(${generated}/config.c)

  # A source that the build generates is in the build folder.
  set(sources)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    if(NOT EXISTS ${path})
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                 OUTPUT_VARIABLE path)
    endif()
    list(APPEND sources --source=${path})
  endforeach()
  target_link_options(${target} PRIVATE -Wl,-Map=${generated}/link.map)
  add_custom_command(
    TARGET ${target} POST_BUILD BYPRODUCTS ${stem}.cdx.json
    COMMAND ${KEELBOOT_TOOL} sbom --board ${arg_BOARD} ${keys} ${sources}
            --map ${generated}/link.map ${stem}.elf ${stem}.cdx.json
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
endfunction()

# keelboot_sign(TARGET KEY key... VERSION version [BOARD board.ini] [OPTIONS option...]
#               [OUTPUT file])
#
# Signs any executable target into OUTPUT, by default TARGET.signed.bin. OPTIONS are those of
# `keelboot sign`; without a BOARD they give the header's size and the slot's.
function(keelboot_sign target)
  cmake_parse_arguments(arg "" "BOARD;OUTPUT;VERSION" "KEY;OPTIONS" ${ARGN})
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_KEY OR NOT DEFINED arg_VERSION OR NOT TARGET ${target})
    message(FATAL_ERROR "keelboot_sign(${target}): give a target that exists, KEY, VERSION and "
                        "only known keywords: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT ${target}.signed.bin)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  list(TRANSFORM arg_BOARD PREPEND --board= OUTPUT_VARIABLE board)
  list(TRANSFORM arg_KEY PREPEND --key= OUTPUT_VARIABLE keys)
  list(FILTER arg_KEY EXCLUDE REGEX "^(pkcs11|awskms):")

  _keelboot_tool_inputs(tool)
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND ${KEELBOOT_TOOL} sign ${board} ${keys} --version=${arg_VERSION} ${arg_OPTIONS}
            $<TARGET_FILE:${target}> ${arg_OUTPUT}
    DEPENDS ${target} ${tool} ${arg_BOARD} ${arg_KEY}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  set(name ${target}_signed)
  while(TARGET ${name})
    string(APPEND name _again)
  endwhile()
  add_custom_target(${name} ALL DEPENDS ${arg_OUTPUT})
endfunction()

# keelboot_add_port_check(TARGET ...)
#
# The self-check of docs/guide/porting.md. It takes a bootloader's arguments and place in flash.
function(keelboot_add_port_check target)
  file(GLOB sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../ports/check/*.[cS])
  keelboot_add_bootloader(${target} ${ARGN} SOURCES ${sources})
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
  target_sources(${target} PRIVATE
                 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../ports/application/constructors.c)
  # No C++ library is linked, and main() never returns.
  set(without -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-use-cxa-atexit
              "$<$<CXX_COMPILER_ID:Clang>:-fno-c++-static-destructors;-fhosted>") # or main() is mangled
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${without}>")

  if(arg_KEY)
    keelboot_sign(${target} BOARD ${arg_BOARD} KEY ${arg_KEY} VERSION ${arg_VERSION}
                  OPTIONS ${which} ${arg_SIGN_OPTIONS} OUTPUT ${stem}.signed.bin)
  endif()
endfunction()
