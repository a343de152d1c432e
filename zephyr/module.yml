name: keelboot
build:
  cmake: zephyr
  settings:
    module_ext_root: zephyr
