# Built like the released tool: Valgrind cannot run a sanitized program.
add_executable(encryption_secrets secrets.c)
target_link_libraries(encryption_secrets PRIVATE keelboot_host)
