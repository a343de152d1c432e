# Programs for test_mldsa_tool.py, built like the released tool: a sanitized one is slow to fork.
foreach(name glitches message)
  add_executable(mldsa_${name} ${name}.c)
  target_link_libraries(mldsa_${name} PRIVATE keelboot_samples keelboot_emulator)
endforeach()
