add_executable(plan-fit EXCLUDE_FROM_ALL plan_fit.c)
target_link_libraries(plan-fit PRIVATE keelboot_host)
set_target_properties(plan-fit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/bench)
