if(KEELBOOT_CORE STREQUAL a64)
  add_subdirectory(qemu/aarch64 EXCLUDE_FROM_ALL)
elseif(CMAKE_CROSSCOMPILING AND NOT KEELBOOT_CORE IN_LIST KEELBOOT_METERED_CORES)
  add_subdirectory(qemu EXCLUDE_FROM_ALL)
elseif(CMAKE_CROSSCOMPILING)
  # kernels/CORE.elf holds every function of the device library, for tests to call one by one.
  file(CONFIGURE OUTPUT nothing.c CONTENT "typedef int nothing;\n")
  add_executable(kernels ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
  target_link_libraries(kernels PRIVATE -Wl,--whole-archive keelboot_device -Wl,--no-whole-archive)
  target_link_options(kernels PRIVATE -Wl,-e,0,--no-gc-sections,--export-dynamic,--no-warn-rwx-segments
                      -Wl,--unresolved-symbols=ignore-all -g0)
  set_target_properties(kernels PROPERTIES OUTPUT_NAME ${KEELBOOT_CORE} SUFFIX .elf
                        RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/kernels)
  include(zephyr/glue.cmake)
  add_subdirectory(qemu EXCLUDE_FROM_ALL)
  include(qemu/constructed.cmake)
elseif(KEELBOOT_SANITIZE)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

  file(GLOB support CONFIGURE_DEPENDS support/*.c)
  add_library(test_support STATIC ${support})
  target_include_directories(test_support PUBLIC .)
  target_compile_definitions(test_support PUBLIC KEELBOOT_OUTPUT="${KEELBOOT_OUTPUT}"
                             KEELBOOT_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_support PUBLIC keelboot_emulator keelboot_samples PkgConfig::CMOCKA)

  # LLD links these programs in a third of the time.
  include(CheckLinkerFlag)
  check_linker_flag(C -fuse-ld=lld KEELBOOT_HAS_LLD)
  target_link_options(test_support INTERFACE $<$<BOOL:${KEELBOOT_HAS_LLD}>:-fuse-ld=lld>)

  # Each FOLDER/test_NAME.c is one program.
  file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
  foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_executable(${name} ${program})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()

  include(engines/psa.cmake)
  include(chips/models.cmake)
  include(zephyr/glue.cmake)
  target_sources(test_spi_nor PRIVATE ${PROJECT_SOURCE_DIR}/ports/common/spi_nor.c)
  target_include_directories(test_spi_nor PRIVATE ${PROJECT_SOURCE_DIR}/ports)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL)
  target_sources(test_failing_flash PRIVATE fuzz/devices.c fuzz/workshop.c)

  add_test(NAME tables COMMAND ${PROJECT_SOURCE_DIR}/scripts/tables --check)
else()
  add_subdirectory(mldsa)
  add_subdirectory(payload)
  add_subdirectory(qdsa)
  add_subdirectory(secrets)
  add_subdirectory(selftest)
endif()
