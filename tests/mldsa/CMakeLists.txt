# Programs for test_mldsa_tool.py, built like the released tool: Valgrind cannot run a sanitized
# program, and one is slow to fork.
foreach(name glitches message secrets)
  add_executable(mldsa_${name} ${name}.c)
  target_link_libraries(mldsa_${name} PRIVATE keelboot_samples keelboot_emulator)
endforeach()
