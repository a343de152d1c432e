# CPack records who made a .deb's three members, and with which umask. This packs them again without.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
foreach(step IN ITEMS "x;${CPACK_PACKAGE_FILES}"
                      "rD;${CPACK_PACKAGE_FILES};debian-binary;control.tar.gz;data.tar.gz")
  execute_process(COMMAND ar ${step} WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY}
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
