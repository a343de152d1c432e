# Signs with keelboot, by Zephyr's settings for MCUboot and into the files that its tools expect.

# Adds a step that makes zephyr.KIND.SUFFIX, with the caller's `options` and the further arguments.
function(keelboot_sign_as kind suffix)
  set(stem ${ZEPHYR_BINARY_DIR}/${KERNEL_NAME})
  set_property(GLOBAL APPEND PROPERTY extra_post_build_commands
               COMMAND ${KEELBOOT_TOOL} sign ${keelboot_place} ${options} ${ARGN} ${stem}.elf
                       ${stem}.${kind}.${suffix})
  set_property(GLOBAL APPEND PROPERTY extra_post_build_byproducts ${stem}.${kind}.${suffix})
  string(TOUPPER ${kind}_${suffix} name)
  string(REPLACE . _ name ${name})
  set(BYPRODUCT_KERNEL_${name}_NAME ${stem}.${kind}.${suffix} CACHE FILEPATH "From keelboot" FORCE)
endfunction()

# A relative path counts from the application's folder if the file is there, else from west's top.
function(keelboot_find_key name result)
  string(CONFIGURE "${name}" name)
  if(NOT IS_ABSOLUTE "${name}" AND NOT name MATCHES "^$|^(pkcs11|awskms):")
    if(WEST_TOPDIR AND NOT EXISTS ${APPLICATION_SOURCE_DIR}/${name})
      set(name ${WEST_TOPDIR}/${name})
    else()
      set(name ${APPLICATION_SOURCE_DIR}/${name})
    endif()
  endif()
  set(${result} ${name} PARENT_SCOPE)
endfunction()

function(keelboot_sign_zephyr)
  keelboot_find_key("${CONFIG_MCUBOOT_SIGNATURE_KEY_FILE}" key)
  keelboot_find_key("${CONFIG_MCUBOOT_ENCRYPTION_KEY_FILE}" device_key)
  if(NOT key)
    message(WARNING "CONFIG_MCUBOOT_SIGNATURE_KEY_FILE is not set, so nothing is signed; sign "
                    "zephyr.elf with `keelboot sign --board ${KEELBOOT_BOARD}`")
    return()
  endif()
  separate_arguments(options UNIX_COMMAND "${CONFIG_MCUBOOT_EXTRA_IMGTOOL_ARGS}")
  list(PREPEND options --key ${key} --version ${CONFIG_MCUBOOT_IMGTOOL_SIGN_VERSION})

  foreach(suffix bin hex)
    string(TOUPPER ${suffix} format)
    if(NOT CONFIG_BUILD_OUTPUT_${format})
      continue()
    endif()
    keelboot_sign_as(signed ${suffix})
    set_target_properties(runners_yaml_props_target PROPERTIES
                          ${suffix}_file ${ZEPHYR_BINARY_DIR}/${KERNEL_NAME}.signed.${suffix})
    if(CONFIG_MCUBOOT_GENERATE_CONFIRMED_IMAGE)
      keelboot_sign_as(signed.confirmed ${suffix} --confirm)
    endif()
    if(device_key)
      keelboot_sign_as(signed.encrypted ${suffix} --encrypt ${device_key})
    endif()
  endforeach()
endfunction()

keelboot_sign_zephyr()
