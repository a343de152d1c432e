set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wundef -Wvla -Wformat=2
             -Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough)
if(KEELBOOT_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

# Hash states live in untyped storage, and kernels read byte strings as words.
add_compile_options(-g -fno-strict-aliasing -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)

# Flash can start at address 0. Also, GCC 12 may rewrite a loop's addresses as offsets from 0, take
# that for a null access, and then drop every call to the function.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-delete-null-pointer-checks>)

if(CMAKE_CROSSCOMPILING)
  include(${CMAKE_CURRENT_LIST_DIR}/cores.cmake)
  add_compile_options(${KEELBOOT_CORE_FLAGS} -Os -ffreestanding -ffunction-sections -fdata-sections
                      $<$<COMPILE_LANGUAGE:C>:-flto>)
  add_link_options(${KEELBOOT_CORE_FLAGS} -Os -flto -flto-partition=one -nostdlib
                   -ffunction-sections -fdata-sections -Wl,--gc-sections)
  set(CMAKE_AR ${CMAKE_C_COMPILER_AR})
  set(CMAKE_RANLIB ${CMAKE_C_COMPILER_RANLIB})
else()
  find_package(PkgConfig REQUIRED)
  add_compile_definitions(_DEFAULT_SOURCE)
  if(KEELBOOT_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(-O1 -fno-omit-frame-pointer ${sanitizers})
    add_link_options(${sanitizers})
  else()
    add_compile_options(-O2)
  endif()
endif()
