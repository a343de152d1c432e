# The overlay keeps the application's own partitions. None may lie where the bootloader erases.

# Sets `start`, `end` and `table`, which is the path of the node's parent.
macro(keelboot_read_partition path)
  dt_reg_addr(start PATH ${path})
  dt_reg_size(size PATH ${path})
  math(EXPR start ${start})
  math(EXPR end "${start} + ${size}")
  get_filename_component(table ${path} DIRECTORY)
endmacro()

# CMake has no list of a node's children, so their names come from the merged source.
file(STRINGS ${ZEPHYR_DTS} lines REGEX "@[0-9a-fA-F]+ {")
set(all_names)
foreach(line IN LISTS lines)
  string(REGEX MATCH "[^ \t]+@[0-9a-fA-F]+" name "${line}")
  list(APPEND all_names ${name})
endforeach()

# keelboot needs no scratch area, which makes that a good place for its state.
dt_nodelabel(scratch NODELABEL scratch_partition)

set(labels boot keelboot_state slot0 slot1 slot2 slot3 slot4 slot5 slot6 slot7)
foreach(label IN LISTS labels)
  dt_nodelabel(ours NODELABEL ${label}_partition)
  if(NOT ours)
    continue()
  endif()
  keelboot_read_partition(${ours})
  set(our_start ${start})
  set(our_end ${end})
  foreach(name IN LISTS all_names)
    set(other ${table}/${name})
    dt_node_exists(exists PATH ${other})
    if(exists AND NOT other STREQUAL ours AND NOT other STREQUAL "${scratch}")
      keelboot_read_partition(${other})
      if(start LESS our_end AND our_start LESS end)
        message(FATAL_ERROR "${other} overlaps ${label}_partition of ${KEELBOOT_BOARD}; move or "
                            "shrink one of the two")
      endif()
    endif()
  endforeach()
endforeach()
