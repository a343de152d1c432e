# Links TARGET, a bootloader, with its core's guard of return addresses. docs/internals/glitches.md
# describes each.
function(keelboot_guard_returns target)
  target_link_libraries(${target} PRIVATE keelboot_guard)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL arm AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    set_property(TARGET ${target} APPEND PROPERTY C_LINKER_LAUNCHER sh
                 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../ports/arch/cortex-m/returns/link_with_clang.sh)
  endif()
endfunction()
