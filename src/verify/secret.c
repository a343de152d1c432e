#include "keelboot/secret.h"

#include "base/memory.h"

/* Time does not depend on the bytes. */
static bool is_blank(const uint8_t *secret)
{
    uint32_t differences = 0;
    for (size_t i = 1; i < KB_SECRET_SIZE; i++)
        differences |= secret[i] ^ secret[0];
    return !differences;
}

bool kb_read_secret(kb_secret *source, uint8_t secret[KB_SECRET_SIZE])
{
    if (source(secret) && !is_blank(secret))
        return true;
    kb_wipe(secret, KB_SECRET_SIZE);
    return false;
}
