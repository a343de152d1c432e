keelboot_sources(landing.c status.c verdict.c wipe.c)

if(NOT CMAKE_CROSSCOMPILING)
  target_compile_definitions(keelboot_device PUBLIC KB_IN_BOOTLOADER KB_PER_THREAD=_Thread_local)
else()
  # The compiler makes its own calls to these after link-time optimisation, so they stay outside it.
  set(memory memory.c)
  if(armv8a IN_LIST KEELBOOT_KERNEL_FOLDERS)
    set(memory armv8a/memory.S)
  elseif(armv7m IN_LIST KEELBOOT_KERNEL_FOLDERS)
    set(memory armv7m/memory.S)
  elseif(armv6m IN_LIST KEELBOOT_KERNEL_FOLDERS)
    set(memory armv6m/memory.S)
  endif()
  add_library(keelboot_runtime STATIC ${memory})
  # For assembly alone, CMake would add to an old archive rather than replace it.
  set_target_properties(keelboot_runtime PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(keelboot_runtime PRIVATE ..)
  target_compile_options(keelboot_runtime PRIVATE -fno-lto
                         $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)

  # Clang often comes without a run-time library for bare metal, so it borrows GCC's.
  set(support gcc)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    execute_process(COMMAND arm-none-eabi-gcc ${KEELBOOT_CORE_FLAGS} -print-libgcc-file-name
                    OUTPUT_VARIABLE support OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
  target_link_libraries(keelboot_device PUBLIC keelboot_runtime ${support})
endif()
