if(KEELBOOT_SANITIZE)
  return()
endif()

add_executable(measure-verify verify.c)
target_link_libraries(measure-verify PRIVATE keelboot_emulator keelboot_samples)

add_executable(measure-boot boot.c)
target_link_libraries(measure-boot PRIVATE keelboot_rig)

# The tool with its randomness replaced, so that each run measures the same keys and signatures.
add_executable(keelboot-seeded ${PROJECT_SOURCE_DIR}/tool/main.c seeded_random.c)
target_compile_definitions(keelboot-seeded PRIVATE KEELBOOT_VERSION="${PROJECT_VERSION}-seeded")
target_link_libraries(keelboot-seeded PRIVATE keelboot_host)

set_target_properties(measure-verify measure-boot keelboot-seeded PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/bench)
