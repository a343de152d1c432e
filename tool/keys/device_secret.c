#include "keys/device_secret.h"

#include "firmware/firmware.h"
#include "io/file.h"
#include "io/text.h"
#include "keelboot/port.h"
#include "keelboot/secret.h"

struct bytes device_secret_load(const char *path)
{
    struct buffer decoded = {0};
    struct bytes digits = {0};

    if (!path)
        return (struct bytes){0};
    struct bytes content = file_read(path, SMALL_FILE_MAX);
    if (content.size == KB_SECRET_SIZE)
        return content;

    struct bytes text = text_plain(content);
    text_take_line(&text, &digits);
    if (bytes_start_with(digits, bytes_of_text(":"))) {
        struct bytes units = firmware_load(path).content; /* filled up to a write unit */
        if (units.size >= KB_SECRET_SIZE && units.size <= KB_WRITE_MAX)
            return (struct bytes){units.data, KB_SECRET_SIZE};
    }
    if (!hex_decode(digits, &decoded) || decoded.size != KB_SECRET_SIZE)
        fail(
            "%s: this is not a device secret; give its %d bytes raw, as hex digits or in Intel HEX",
            path, KB_SECRET_SIZE);
    return buffer_bytes(&decoded);
}
