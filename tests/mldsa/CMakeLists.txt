# For test_mldsa_tool.py.
add_executable(mldsa_message message.c)
target_link_libraries(mldsa_message PRIVATE keelboot_samples keelboot_emulator)
