keelboot_sources(constants.c fast.c short.c sha256_blocks_compact.c sha512_blocks_compact.c)
keelboot_sources(FOR_SPEED sha256_blocks.c sha512_blocks.c)
keelboot_sources(small.c small_stream.c sha256_buffer.c sha512_buffer.c)

# GCC's passes for loops make this file larger, even under -Os.
set_source_files_properties(fast.c TARGET_DIRECTORY keelboot_device PROPERTIES COMPILE_OPTIONS
                            $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-optimize>)
