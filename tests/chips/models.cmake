file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/model/*.c)
add_library(chip_models STATIC ${sources} ${CMAKE_CURRENT_LIST_DIR}/kit.c)
target_link_libraries(chip_models PUBLIC test_support)
# They run once for every basic block that is emulated.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
foreach(name nrf52840 port_check recovery rules stm32 updates)
  target_link_libraries(test_chip_${name} PRIVATE chip_models)
endforeach()
