# glitch/NAME/PLATFORM/bootloader.elf for each line of builds.tsv: whole bootloaders, from the reset vector to the
# jump. scripts/glitch makes their config.c and link.ld.
add_library(glitch_port OBJECT port.c)
target_compile_options(glitch_port PRIVATE -fno-lto)
target_link_libraries(glitch_port PUBLIC keelboot_ports)

cmake_path(GET CMAKE_BINARY_DIR FILENAME platform)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builds.tsv)
file(STRINGS builds.tsv lines)
list(POP_FRONT lines)
foreach(line IN LISTS lines)
  string(REGEX MATCH "^[^\t]+" name "${line}")
  set(folder ${KEELBOOT_OUTPUT}/glitch/${name}/${platform})
  set_source_files_properties(${folder}/config.c PROPERTIES GENERATED TRUE)
  if(NOT name STREQUAL unhardened)
    keelboot_compile_with_engine(${folder}/config.c)
  endif()
  add_executable(glitch-${name} ${folder}/config.c)
  target_link_libraries(glitch-${name} PRIVATE glitch_port)
  keelboot_guard_returns(glitch-${name})
  target_link_options(glitch-${name} PRIVATE -T${folder}/link.ld)
  set_target_properties(glitch-${name} PROPERTIES OUTPUT_NAME bootloader SUFFIX .elf
                        RUNTIME_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${folder}/link.ld)
endforeach()

# These copies take the place of the library's.
foreach(source boot/boot.c verify/verify.c verify/signature/classic.c verify/payload/whole.c)
  target_sources(glitch-unhardened PRIVATE ${PROJECT_SOURCE_DIR}/src/${source})
endforeach()
target_compile_options(glitch-unhardened PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/unhardened.h)

target_sources(glitch-unhardened-rsa PRIVATE credulous_rsa.c)
