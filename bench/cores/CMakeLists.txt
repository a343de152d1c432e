if(KEELBOOT_SANITIZE)
  return()
elseif(NOT CMAKE_CROSSCOMPILING)
  add_executable(measure-cores main.c cluster.c)
  target_link_libraries(measure-cores PRIVATE keelboot_rig)
  set_target_properties(measure-cores PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/bench)
  return()
endif()

target_sources(bench_port PRIVATE port.c)

# bench/suite/scaling.py says what each of these is.
foreach(check IN ITEMS sha256 blake2s sampled)
  bench_bootloader(cores-${check}-alone)
  bench_bootloader(cores-${check})
  target_link_options(cores-${check} PRIVATE -Wl,-u,bench_worker)
endforeach()
