# The targets `package`, a .deb, and `package_source`, a .tar.gz.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The keelboot project" CACHE STRING "The maintainer of the .deb")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
       "The keelboot command makes keys, and signs and checks firmware images in\n"
       "MCUboot's format. The CMake package builds a bootloader from a board file.")
set(CPACK_STRIP_FILES TRUE)
set(CPACK_VERBATIM_VARIABLES TRUE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_policy.cmake)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_members.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS TRUE)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.22), gcc-arm-none-eabi, ninja-build")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-riscv64-unknown-elf, qemu-system-arm, qemu-system-misc")

set(CPACK_SOURCE_GENERATOR External)
set(CPACK_EXTERNAL_ENABLE_STAGING TRUE)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/source_archive.cmake)
set(CPACK_SOURCE_PACKAGE_FILE_NAME keelboot-${PROJECT_VERSION})

# Keys that were left in the checkout stay out, as do the builds.
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/__pycache__/" "/\\.[a-z]+_cache/" "\\.(pem|der|key)$"
                              "/CMakeUserPresets\\.json$")
foreach(folder IN ITEMS ${PROJECT_SOURCE_DIR}/build ${PROJECT_BINARY_DIR})
  string(REGEX REPLACE "[][.+*?^$()|]" "\\\\\\0" pattern ${folder})
  list(APPEND CPACK_SOURCE_IGNORE_FILES "^${pattern}(/|$)")
endforeach()
include(CPack)
