/* The slot that an image is made for: what fits in it, and the file that programs it. */
#ifndef TOOL_SIGNING_SLOT_H
#define TOOL_SIGNING_SLOT_H

#include "cli/command.h"
#include "firmware/firmware.h"

struct slot {
    const struct board *board; /* whose devices take the image, or NULL */
    uint32_t header_size;
    bool add_header; /* else the firmware starts with room for it */
    bool holds_data; /* which, unlike code, may start with zeros */
    uint8_t header_padding;
    uint32_t size;  /* from the header to the slot's end; 0 if unknown */
    uint32_t limit; /* of the signed image */
    const char *limit_reason;
    uint32_t expanded_limit; /* of a compressed image once it is installed; 0 for the same */
    uint32_t trailer_unit;
    uint8_t erased;
    bool has_confirm_flag; /* overwriting has none */
    bool has_address;
    uint32_t address;                    /* of the header */
    const struct encryption *encryption; /* NULL for none */
    uint32_t wrap_methods;               /* that its board has; 0 if unknown */
    uint32_t flags;                      /* for the header, beside those of the options */
    struct bytes tlvs;                   /* likewise, for the protected area */
};

struct slot slot_from_options(const struct arguments *arguments, const struct firmware *firmware);

/* Applies --encrypt and the options that go with it. */
void slot_add_encryption(struct slot *slot, const struct arguments *arguments);

/* Fails, naming the limit, if an image of this size does not fit. `what` says what has that size.
 */
void slot_check_fit(const struct slot *slot, const struct firmware *firmware, const char *what,
                    size_t size);

/* The content of the output file, whose name chooses between binary and Intel HEX. Adds the trailer
 * that --pad, --test or --confirm ask for. */
struct bytes slot_file(const struct slot *slot, const struct arguments *arguments, const char *path,
                       struct bytes image);

#endif
