set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wundef -Wvla -Wformat=2
             -Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough)
if(KEELBOOT_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")
