#include "keys/save.h"

#include "io/file.h"
#include "io/text.h"
#include "pki/passphrase.h"
#include "pki/pem.h"

#define BANNER "/* Made by keelboot. Do not edit. */\n"

enum { BYTES_PER_LINE = 8 };

bool key_is_to_be_encrypted(const struct arguments *arguments)
{
    return option_is_set(arguments, "passphrase-file") || option_is_set(arguments, "password");
}

void key_save_private(const char *path, struct bytes der, const struct arguments *arguments)
{
    bool encrypts = key_is_to_be_encrypted(arguments);

    if (encrypts)
        der = passphrase_encrypt(path, option_text(arguments, "passphrase-file"), der);
    file_write_secret(path, pem_encode(encrypts ? "ENCRYPTED PRIVATE KEY" : "PRIVATE KEY", der));
}

struct bytes key_as_source(const char *name, bool rust, struct bytes value)
{
    const char *lines = byte_lines(value, BYTES_PER_LINE, "");

    if (rust)
        return bytes_of_text(text_of(BANNER "static %s: &[u8] = &[%s];\n", name, lines));
    return bytes_of_text(
        text_of(BANNER "const unsigned char %s[] = {%s};\nconst unsigned int %s_len = %zu;\n", name,
                lines, name, value.size));
}
