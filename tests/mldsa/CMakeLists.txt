# Built like the released tool: Valgrind cannot run a sanitized program.
foreach(name message secrets)
  add_executable(mldsa_${name} ${name}.c)
  target_link_libraries(mldsa_${name} PRIVATE keelboot_host)
endforeach()
