# Built like the released tool: Valgrind cannot run a sanitized program.
foreach(name message secrets)
  add_executable(qdsa_${name} ${name}.c)
  target_link_libraries(qdsa_${name} PRIVATE keelboot_host)
endforeach()
