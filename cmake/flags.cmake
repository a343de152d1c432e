set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# Hash states live in untyped storage, and kernels read byte strings as words.
add_compile_options(-g -fno-strict-aliasing)

# No folder's name reaches an output. The last map that fits counts, so an inner folder follows the
# outer one. Before GCC 13, only -fdebug-prefix-map gets through to the assembler.
set(folders ${PROJECT_SOURCE_DIR} ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR})
list(SORT folders)
foreach(folder IN LISTS folders)
  if(folder STREQUAL PROJECT_SOURCE_DIR)
    set(map ${folder}=.)
  elseif(folder STREQUAL CMAKE_BINARY_DIR)
    set(map ${folder}=build)
  else()
    set(map ${folder}=project)
  endif()
  add_compile_options($<IF:$<COMPILE_LANGUAGE:C>,-ffile,-fdebug>-prefix-map=${map})
  add_link_options(-ffile-prefix-map=${map})
endforeach()

# Flash can start at address 0. Also, GCC 12 may rewrite a loop's addresses as offsets from 0, take
# that for a null access, and then drop every call to the function.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-delete-null-pointer-checks>)

if(CMAKE_CROSSCOMPILING)
  include(${CMAKE_CURRENT_LIST_DIR}/cores.cmake)
  set(KEELBOOT_OPTIMISATION -Os CACHE STRING "The compiler's level for device code")
  set(code ${KEELBOOT_CORE_FLAGS} ${KEELBOOT_OPTIMISATION} -ffunction-sections -fdata-sections)
  add_compile_options(${code} -ffreestanding $<$<COMPILE_LANGUAGE:C>:-flto>)
  # For the guard of returns: a tail call would get round it, and it can outgrow Clang's tables.
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-optimize-sibling-calls>
                      $<$<COMPILE_LANG_AND_ID:C,Clang>:-fno-jump-tables>)
  add_link_options(${code} -flto -nostdlib -Wl,--gc-sections)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    add_link_options(-flto-partition=one)
  endif()
  set(CMAKE_AR ${CMAKE_C_COMPILER_AR})
  set(CMAKE_RANLIB ${CMAKE_C_COMPILER_RANLIB})
else()
  find_package(PkgConfig REQUIRED)
  add_compile_definitions(_DEFAULT_SOURCE)
  if(KEELBOOT_COVERAGE)
    add_link_options(-fprofile-instr-generate)
  elseif(KEELBOOT_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(-O1 -fno-omit-frame-pointer ${sanitizers})
    add_link_options(${sanitizers})
  else()
    add_compile_options(-O2)
  endif()
endif()
