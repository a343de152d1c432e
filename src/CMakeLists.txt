# Everything that can run on a device. The linker keeps what a configuration points at.
add_library(keelboot_device STATIC)
target_include_directories(keelboot_device PUBLIC ${PROJECT_SOURCE_DIR}/include .)
if(KEELBOOT_COVERAGE)
  target_compile_options(keelboot_device PRIVATE -O2 -fprofile-instr-generate -fcoverage-mapping)
endif()
keelboot_subdirectories()
