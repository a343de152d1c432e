# One program holds every target. The `fuzz` preset builds it; `sanitize` only lists it for lint.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fuzz ${sources} ${PROJECT_SOURCE_DIR}/bench/measure/seeded_random.c)
target_include_directories(fuzz PRIVATE ..)
target_compile_definitions(fuzz PRIVATE KEELBOOT_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz PRIVATE keelboot_host)
if(NOT KEELBOOT_FUZZ)
  return()
endif()

target_link_options(fuzz PRIVATE -fsanitize=fuzzer -Wl,--wrap=fail,--wrap=warn_user)

# The depth of the stack varies from run to run, and a run from a fixed seed must not.
set(guided -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
target_compile_options(keelboot_device PRIVATE -gline-tables-only)

# Optimising the tool, and compiling the commands that no target runs, would double the build time.
target_compile_options(keelboot_host PRIVATE ${guided} -O0 -gline-tables-only)
get_target_property(sources keelboot_host SOURCES)
list(FILTER sources EXCLUDE REGEX "/tool/(client|commands|estimate|factory|simulation)/")
list(APPEND sources commands/configure.c commands/sign.c)
set_target_properties(keelboot_host PROPERTIES SOURCES "${sources}")

# Arithmetic is sanitized too, but tracing its loops would take most of the time and guide nothing.
get_target_property(sources keelboot_device SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/(crypto|base)/")
list(APPEND sources ${PROJECT_SOURCE_DIR}/src/crypto/ecdsa/der.c ${PROJECT_SOURCE_DIR}/sim/plan.c)
set_source_files_properties(${sources} TARGET_DIRECTORY keelboot_device keelboot_sim
                            PROPERTIES COMPILE_OPTIONS "${guided}")
