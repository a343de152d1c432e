pkg_check_modules(METER REQUIRED IMPORTED_TARGET unicorn libelf)

add_library(keelboot_emulator STATIC emulator.c program.c tally.c timing.c)
target_include_directories(keelboot_emulator PUBLIC ..)
target_link_libraries(keelboot_emulator PUBLIC PkgConfig::METER)

if(NOT KEELBOOT_SANITIZE)
  add_executable(meter main.c)
  target_link_libraries(meter PRIVATE keelboot_emulator)
  set_target_properties(meter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KEELBOOT_OUTPUT}/bench)
endif()
