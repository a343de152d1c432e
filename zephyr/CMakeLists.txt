if(NOT KEELBOOT_BOARD)
  return()
endif()
if(NOT CONFIG_BOOTLOADER_MCUBOOT)
  message(FATAL_ERROR "KEELBOOT_BOARD is set, but the application leaves no room for a header; add "
                      "CONFIG_BOOTLOADER_MCUBOOT=y to prj.conf")
endif()

include(check_partitions.cmake)
set_target_properties(zephyr_property_target PROPERTIES
                      SIGNING_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/sign.cmake)
