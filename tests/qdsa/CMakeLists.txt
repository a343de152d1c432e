# For test_qdsa_tool.py.
add_executable(qdsa_message message.c)
target_link_libraries(qdsa_message PRIVATE keelboot_host)
