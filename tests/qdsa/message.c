/* Prints the signature of a raw message as the tool would make it, for test_qdsa_tool.py. */
#include <stdio.h>

#include "io/file.h"
#include "keys/load.h"
#include "schemes/scheme.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage: qdsa_message KEY MESSAGE");
    struct key key = key_load(argv[1], NULL);
    puts(hex_of(key.scheme->sign(&key, file_read(argv[2], SMALL_FILE_MAX))));
    return EXIT_DONE;
}
