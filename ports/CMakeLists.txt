add_subdirectory(engines/psa)

if(NOT CMAKE_CROSSCOMPILING)
  if(NOT KEELBOOT_SANITIZE)
    # Keys for trying things out. They are made once, and never leave the build folder.
    cmake_path(GET KEELBOOT_KEY PARENT_PATH folder)
    set(keygen sh -c [[test -e "$2" || "$0" keygen --type "$1" --key "$2"]] $<TARGET_FILE:keelboot>)
    add_custom_target(development_key ALL
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${keygen} ed25519 ${KEELBOOT_KEY}
      COMMAND ${keygen} mldsa87 ${KEELBOOT_MLDSA_KEY}
      VERBATIM)
    add_dependencies(development_key keelboot)
  endif()
else()
  # Every driver is in one library. The linker keeps those that a board file names.
  file(GLOB sources CONFIGURE_DEPENDS chips/*/*.[cS])
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL riscv)
    set(architecture arch/riscv)
    list(FILTER sources INCLUDE REGEX "/chips/virt/")
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(architecture arch/aarch64)
    list(FILTER sources INCLUDE REGEX "/chips/(virt-arm/|virt/flash.c$)")
  else()
    set(architecture arch/cortex-m)
    list(FILTER sources EXCLUDE REGEX "/chips/virt(-arm)?/")
  endif()
  if(NOT KEELBOOT_CORE MATCHES "^m33")
    list(FILTER sources EXCLUDE REGEX "/chips/sse200/")
  endif()
  file(GLOB common CONFIGURE_DEPENDS ${architecture}/*.[cS] common/*.c)
  list(APPEND sources ${common})
  list(APPEND sources stages/locks.c)
  if(architecture STREQUAL arch/cortex-m)
    list(APPEND sources installer/take_over.S)
  endif()
  if(KEELBOOT_CORE MATCHES "^m(7|55|85)$")
    list(FILTER sources EXCLUDE REGEX "/cache_none.c$")
  else()
    list(FILTER sources EXCLUDE REGEX "/cache_m7.c$")
  endif()
  if(KEELBOOT_CORE MATCHES "^m(23|33|33dsp|55|85)$") # Armv8-M
    list(FILTER sources EXCLUDE REGEX "/(no_guard|guard).c$")
  elseif(architecture STREQUAL arch/cortex-m)
    list(FILTER sources EXCLUDE REGEX "/(no_guard|guard_v8).c$")
  endif()
  add_library(keelboot_ports STATIC ${sources})
  target_include_directories(keelboot_ports PUBLIC .)
  target_link_libraries(keelboot_ports PUBLIC keelboot_device)
  target_link_directories(keelboot_ports INTERFACE ${architecture})
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL riscv)
    # Flash commands run from RAM.
    target_link_options(keelboot_ports INTERFACE -Wl,--no-warn-rwx-segments)
    # Not in the library: an application that takes a driver from there has its own use for gp.
    add_library(keelboot_guard OBJECT arch/riscv/guard/calls.c arch/riscv/guard/jumps.c
                arch/riscv/guard/returns.S)
    target_link_libraries(keelboot_guard PRIVATE keelboot_ports)
  elseif(architecture STREQUAL arch/aarch64)
    add_library(keelboot_guard INTERFACE)
    target_link_options(keelboot_guard INTERFACE -fsanitize=shadow-call-stack -ffixed-x18)
  else()
    add_library(keelboot_guard INTERFACE)
    # The guard lengthens the cases of a driver's switch, perhaps beyond what its table can say.
    target_compile_options(keelboot_guard INTERFACE $<$<COMPILE_LANGUAGE:C>:-fno-jump-tables>)
    target_link_options(keelboot_guard INTERFACE
                        $<$<C_COMPILER_ID:GNU>:-B${CMAKE_CURRENT_SOURCE_DIR}/${architecture}/returns/>)
    set_property(TARGET keelboot_guard PROPERTY INTERFACE_LINK_DEPENDS
                 ${CMAKE_CURRENT_SOURCE_DIR}/${architecture}/returns/gather.awk
                 ${CMAKE_CURRENT_SOURCE_DIR}/${architecture}/returns/guard.awk)
  endif()
  set_property(TARGET keelboot_ports PROPERTY INTERFACE_LINK_DEPENDS
               ${CMAKE_CURRENT_SOURCE_DIR}/${architecture}/sections.ld)

  # boards/NAME/ gets a bootloader, the example application and the self-test, and on request
  # the port check.
  if(NOT DEFINED KEELBOOT_BOARDS)
    file(GLOB KEELBOOT_BOARDS CONFIGURE_DEPENDS boards/*/board.ini)
  endif()
  foreach(board IN LISTS KEELBOOT_BOARDS)
    keelboot_board_has_core(${board} has_core)
    if(has_core)
      cmake_path(GET board PARENT_PATH folder)
      cmake_path(GET folder FILENAME name)
      set(key ${KEELBOOT_KEY})
      if(name STREQUAL imx95-m7)
        set(key ${KEELBOOT_MLDSA_KEY})
      endif()
      keelboot_add_bootloader(${name}_bootloader BOARD ${board} KEYS ${key}
                              OUTPUT ${KEELBOOT_OUTPUT}/boards/${name}/bootloader)
      keelboot_add_application(${name}_app BOARD ${board}
                               SOURCES ${PROJECT_SOURCE_DIR}/examples/app/main.c
                               KEY ${key} VERSION 1.0.0
                               SIGN_OPTIONS --security-counter 1
                               OUTPUT ${KEELBOOT_OUTPUT}/boards/${name}/app)
      keelboot_add_port_check(${name}_port_check BOARD ${board} KEYS ${key}
                              OUTPUT ${KEELBOOT_OUTPUT}/boards/${name}/port-check)
      set_target_properties(${name}_port_check PROPERTIES EXCLUDE_FROM_ALL TRUE)
      # One board is too small for it, and two are second layouts of a chip.
      if(name MATCHES "g071|dual-bank|spi-nor" OR selftest IN_LIST KEELBOOT_OMIT)
        continue()
      endif()
      keelboot_add_application(${name}_selftest BOARD ${board}
                               SOURCES ${PROJECT_SOURCE_DIR}/examples/selftest/main.c
                               KEY ${key} VERSION 1.0.0
                               SIGN_OPTIONS --security-counter 1
                               OUTPUT ${KEELBOOT_OUTPUT}/boards/${name}/selftest)
      if(name STREQUAL microbit)
        target_compile_definitions(${name}_selftest PRIVATE TESTS=kb_tests_for_small_flash)
      endif()
    endif()
  endforeach()
endif()
