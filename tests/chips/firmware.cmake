# Writes STEM.ini beside a real chip's programs: its shipped board file, with each old text
# replaced by the new. Sets `stem`, or unsets it for a board of another core.
function(edit_board name program)
  set(original ${PROJECT_SOURCE_DIR}/ports/boards/${name}/board.ini)
  keelboot_board_has_core(${original} has_core)
  unset(stem PARENT_SCOPE)
  if(has_core)
    file(READ ${original} text)
    set(edits ${ARGN})
    while(edits)
      list(POP_FRONT edits old new)
      string(REPLACE "${old}" "${new}" text "${text}")
    endwhile()
    set(stem ${KEELBOOT_OUTPUT}/boards/${name}/${program})
    file(CONFIGURE OUTPUT ${stem}.ini CONTENT "${text}")
    set(stem ${stem} PARENT_SCOPE)
  endif()
endfunction()

edit_board(nucleo-g071rb impatient "[recovery]" "[recovery]\nidle-seconds = 2" "mhz = 64" "mhz = 4")
if(stem)
  keelboot_add_bootloader(impatient BOARD ${stem}.ini KEYS ${KEELBOOT_KEY} OUTPUT ${stem})
  add_dependencies(test_firmware impatient)
endif()

# The port check, with the strongest protection that each port has.
function(strict_port_check name)
  edit_board(${name} strict-port-check ${ARGN})
  if(stem)
    keelboot_add_port_check(${name}_strict_check BOARD ${stem}.ini KEYS ${KEELBOOT_KEY}
                            OUTPUT ${stem})
    add_dependencies(test_firmware ${name}_strict_check)
  endif()
endfunction()

strict_port_check(nucleo-g071rb require_wrp require_frozen_wrp)
strict_port_check(nucleo-l476rg-dual-bank require_wrp require_frozen_wrp)
strict_port_check(nrf52840-dk "[bootloader]\ncode = 40K"
                  "secret = 4K at 0x00009000\nhide = kb_nrf52_hide\n\n[bootloader]\ncode = 36K"
                  52840_start_up 52840_locked_start_up)

# The nRF52840's bootloader with nothing added but [decrypt], for a key that the tests know.
edit_board(nrf52840-dk decrypting "[recovery]" "[decrypt]\nmethod = x25519\n\n[recovery]")
if(stem)
  keelboot_add_bootloader(nrf52840-dk_decrypting BOARD ${stem}.ini KEYS ${KEELBOOT_KEY} DEVELOPMENT
                          DECRYPT_KEY ${PROJECT_SOURCE_DIR}/tests/frozen/set-1/x25519.pem
                          OUTPUT ${stem})
  add_dependencies(test_firmware nrf52840-dk_decrypting)
endif()

edit_board(nrf52840-dk logging "\nlog = no" "\nlog = events" "hash-engine" "variant = fast\nhash-engine")
if(stem)
  keelboot_add_bootloader(nrf52840-dk_logging BOARD ${stem}.ini KEYS ${KEELBOOT_KEY} OUTPUT ${stem})
  add_dependencies(test_firmware nrf52840-dk_logging)
endif()

edit_board(nucleo-g071rb decrypting "[recovery]" "[decrypt]\nmethod = x25519\n\n[recovery]"
           "variant = prepared" "")
if(stem)
  keelboot_add_bootloader(nucleo-g071rb_decrypting BOARD ${stem}.ini KEYS ${KEELBOOT_KEY} DEVELOPMENT
                          DECRYPT_KEY ${PROJECT_SOURCE_DIR}/tests/frozen/set-1/x25519.pem
                          OUTPUT ${stem})
  add_dependencies(test_firmware nucleo-g071rb_decrypting)
endif()

edit_board(nucleo-l476rg decrypting "[recovery]" "[decrypt]\nmethod = x25519\n\n[recovery]"
           0x0800c000 0x0808c000
           "480K at 0x08010000" "224K at 0x08090000" "480K at 0x08088000" "224K at 0x080c8000")
if(stem)
  keelboot_add_bootloader(nucleo-l476rg_decrypting BOARD ${stem}.ini KEYS ${KEELBOOT_KEY} DEVELOPMENT
                          DECRYPT_KEY ${PROJECT_SOURCE_DIR}/tests/frozen/set-1/x25519.pem
                          OUTPUT ${stem})
  add_dependencies(test_firmware nucleo-l476rg_decrypting)
endif()
