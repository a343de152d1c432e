if(NOT CMAKE_CROSSCOMPILING)
  add_library(keelboot_rig STATIC rig.c)
  target_link_libraries(keelboot_rig PUBLIC keelboot_emulator keelboot_host)
  return()
endif()

# Outside link-time optimisation, so that the compiler knows no more of it than of a real chip.
add_library(bench_port STATIC EXCLUDE_FROM_ALL port.c)
target_include_directories(bench_port PUBLIC .. ${PROJECT_SOURCE_DIR}/ports)
target_compile_options(bench_port PRIVATE -fno-lto)
target_link_libraries(bench_port PUBLIC keelboot_device)

function(bench_bootloader name)
  set(config ${KEELBOOT_OUTPUT}/bench/boots/${name}/config.c)
  set_source_files_properties(${config} PROPERTIES GENERATED TRUE)
  keelboot_compile_with_engine(${config})
  add_executable(${name} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/entry.c ${config}
                 ${PROJECT_SOURCE_DIR}/ports/common/observe.c)
  target_link_libraries(${name} PRIVATE bench_port)
  target_link_options(${name} PRIVATE -Wl,-e,bench_boot)
  if(name MATCHES guarded)
    keelboot_guard_returns(${name})
  endif()
  set_target_properties(${name} PROPERTIES SUFFIX .elf
                        RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/bench/${KEELBOOT_CORE})
endfunction()

# bench/CORE/NAME.elf for each line of boots.tsv. scripts/bench makes its config.c.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS boots.tsv)
file(STRINGS boots.tsv lines REGEX "^boot-")
foreach(line IN LISTS lines)
  string(REGEX MATCH "^[^\t]+" name "${line}")
  bench_bootloader(${name})
endforeach()
