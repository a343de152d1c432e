#ifndef KB_FIT_LINUX_TREE_H
#define KB_FIT_LINUX_TREE_H

#include "fit/fdt.h"

/* The most that kb_linux_write_tree() makes of this tree. */
uint64_t kb_linux_tree_size(const struct kb_fdt *tree, struct kb_bytes command_line);

#endif
