# The bootloader as a Zephyr program. Sysbuild builds it; see ../sysbuild.
cmake_minimum_required(VERSION 3.22)
set(KEELBOOT_IS_BOOTLOADER TRUE)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(keelboot_bootloader C ASM)

if(CONFIG_TRUSTED_EXECUTION_NONSECURE)
  message(FATAL_ERROR "keelboot starts first, in the secure state; build for the board without /ns")
endif()
if(CONFIG_ARM_MPU OR CONFIG_FPU OR NOT CONFIG_FLASH_PAGE_LAYOUT)
  message(FATAL_ERROR "the bootloader needs the settings in ${CMAKE_CURRENT_LIST_DIR}/prj.conf; "
                      "put your own into sysbuild/keelboot.conf, which adds to them")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/zephyr)
set(board ${generated}/board.ini)
keelboot_find_tool()
keelboot_describe_build(build)
if(CONFIG_KEELBOOT_BOARD_FILE)
  list(APPEND build --board ${CONFIG_KEELBOOT_BOARD_FILE})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CONFIG_KEELBOOT_BOARD_FILE})
endif()
if(EXISTS "${CONFIG_KEELBOOT_KEY}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CONFIG_KEELBOOT_KEY})
endif()
keelboot_run(getpub "--key=${CONFIG_KEELBOOT_KEY}" --encoding pem --output ${generated}/key.pub.pem)
keelboot_run(derive ${build} --key key.pub.pem ${board})

set(options --zephyr --board ${board})
if(CONFIG_KEELBOOT_DECRYPT_KEY)
  list(APPEND options --decrypt-key ${CONFIG_KEELBOOT_DECRYPT_KEY})
endif()
if(CONFIG_KEELBOOT_PRODUCTION)
  list(APPEND options --production)
elseif(CONFIG_KEELBOOT_EXPERIMENT)
  list(APPEND options --development)
endif()
add_custom_command(
  OUTPUT ${generated}/config.c ${generated}/link.ld
  COMMAND ${KEELBOOT_TOOL} configure ${options} --depfile ${generated}/config.d ${generated}
  DEPENDS ${KEELBOOT_TOOL} ${board} ${CONFIG_KEELBOOT_DECRYPT_KEY}
  DEPFILE ${generated}/config.d VERBATIM)

# The libraries are built as for any bootloader, with their own flags and kernels.
include(../../cmake/firmware.cmake)
keelboot_board_core(${board} KEELBOOT_CORE)
add_subdirectory(../../cmake/device keelboot-device EXCLUDE_FROM_ALL)
add_library(keelboot_config OBJECT ${generated}/config.c)
target_link_libraries(keelboot_config PRIVATE keelboot_ports)
target_compile_options(keelboot_config PRIVATE $<TARGET_PROPERTY:keelboot_device,COMPILE_OPTIONS>)
keelboot_compile_with_engine(${generated}/config.c)
keelboot_hide_decryption_key(${board} keelboot_config)

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(NOT CONFIG_SERIAL)
  list(FILTER sources EXCLUDE REGEX "/serial.c$")
endif()
if(NOT CONFIG_KEELBOOT_RECOVERY_PIN)
  list(FILTER sources EXCLUDE REGEX "/pin.c$")
endif()
if(NOT CONFIG_KEELBOOT_WATCHDOG)
  list(FILTER sources EXCLUDE REGEX "/watchdog.c$")
endif()
target_sources(app PRIVATE ${sources} $<TARGET_OBJECTS:keelboot_config>)
target_link_libraries(app PRIVATE keelboot_ports)
keelboot_guard_returns(app)

# keelboot is optimised as a whole at link time, whether or not Zephyr's own code is.
target_compile_options(app PRIVATE -flto -fno-delete-null-pointer-checks
                       -fno-optimize-sibling-calls)
zephyr_link_libraries(-Os -flto -flto-partition=one -fdata-sections ${generated}/link.ld)
