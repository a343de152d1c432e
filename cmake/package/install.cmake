# `cmake --install`. Every path inside the result is relative, so it can be moved as a whole.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/package)
set(data ${CMAKE_INSTALL_DATADIR}/keelboot)

install(TARGETS keelboot)
install(DIRECTORY cmake include ports src zephyr DESTINATION ${data} USE_SOURCE_PERMISSIONS
        PATTERN package EXCLUDE PATTERN host_tool.cmake EXCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

set_target_properties(keelboot_device PROPERTIES POSITION_INDEPENDENT_CODE ON)
install(FILES $<TARGET_FILE:keelboot_device> TYPE LIB RENAME libkeelboot.a)
file(RELATIVE_PATH library_to_data ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/keelboot)
configure_file(${CMAKE_CURRENT_LIST_DIR}/keelboot.pc.in ${staged}/keelboot.pc @ONLY)
install(FILES ${staged}/keelboot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Writes into FOLDER a CMake package that will lie in DESTINATION.
function(write_package folder destination tool library data)
  configure_package_config_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/keelbootConfig.cmake.in
                                ${folder}/keelbootConfig.cmake INSTALL_DESTINATION ${destination}
                                PATH_VARS tool library data ${ARGN}
                                NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file(${folder}/keelbootConfigVersion.cmake
                                   COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
endfunction()

# A cross build looks in share/, but not in the host's folder of libraries.
set(destination ${CMAKE_INSTALL_DATADIR}/cmake/keelboot)
write_package(${staged} ${destination} ${CMAKE_INSTALL_BINDIR}/keelboot
              ${CMAKE_INSTALL_LIBDIR}/libkeelboot.a ${data})
install(FILES ${staged}/keelbootConfig.cmake ${staged}/keelbootConfigVersion.cmake
        DESTINATION ${destination})

# The folder of the tool is a package too, for use without installing.
write_package(${KEELBOOT_OUTPUT} ${KEELBOOT_OUTPUT} ${KEELBOOT_OUTPUT}/keelboot
              ${PROJECT_BINARY_DIR}/src/libkeelboot_device.a ${PROJECT_SOURCE_DIR}
              INSTALL_PREFIX ${KEELBOOT_OUTPUT})

# Installs as PATH what the tool writes when it is run with the further arguments.
function(install_from_tool path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER ${name} target)
  file(MAKE_DIRECTORY ${staged}/help)
  add_custom_command(OUTPUT ${staged}/help/${name} COMMAND keelboot ${ARGN} ${staged}/help/${name}
                     DEPENDS keelboot VERBATIM)
  add_custom_target(help_${target} ALL DEPENDS ${staged}/help/${name})
  install(FILES ${staged}/help/${name} DESTINATION ${folder})
endfunction()

install_from_tool(${CMAKE_INSTALL_MANDIR}/man1/keelboot.1 manual)
install_from_tool(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/keelboot
                  completion --shell bash)
install_from_tool(${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_keelboot completion --shell zsh)
