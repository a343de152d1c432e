# `keelboot init` carries what it writes: the templates of this folder, the example application,
# and each board's file and toolchain.
set(rows)
macro(embed name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} digits HEX)
  string(REGEX REPLACE ".." "0x\\0,\n" bytes ${digits})
  string(APPEND rows "{\"${name}\", (const uint8_t[]){${bytes}0}},\n")
endmacro()

file(GLOB templates CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.in)
foreach(template IN LISTS templates)
  cmake_path(GET template STEM LAST_ONLY name)
  embed(${name} ${template})
endforeach()
embed(main.c ${PROJECT_SOURCE_DIR}/examples/app/main.c)

# The presets know each core's toolchain.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${PROJECT_SOURCE_DIR}/CMakePresets.json)
file(READ ${PROJECT_SOURCE_DIR}/CMakePresets.json presets)
string(JSON count LENGTH "${presets}" configurePresets)
foreach(index RANGE ${count})
  string(JSON core ERROR_VARIABLE absent GET "${presets}" configurePresets ${index} name)
  string(JSON toolchain ERROR_VARIABLE absent GET "${presets}" configurePresets ${index}
         toolchainFile)
  if(toolchain)
    embed(${core}.cmake ${PROJECT_SOURCE_DIR}/${toolchain})
  endif()
endforeach()

set(names)
file(GLOB boards CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ports/boards/*/board.ini)
foreach(board IN LISTS boards)
  string(REGEX REPLACE ".*/(.*)/board.ini" "\\1" name ${board})
  embed(${name}.ini ${board})
  list(APPEND names ${name})
endforeach()
list(JOIN names | names)

file(CONFIGURE OUTPUT generated/starter_files.inc CONTENT "${rows}")
set_source_files_properties(commands/init.c PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated
                            COMPILE_DEFINITIONS "STARTER_BOARDS=\"${names}\"")
