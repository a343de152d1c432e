/* Keys and images from the real tool, and what the targets know about them. */
#ifndef TESTS_FUZZ_WORKSHOP_H
#define TESTS_FUZZ_WORKSHOP_H

#include "fuzz/target.h"
#include "keelboot/trust.h"
#include "keys/load.h"

/* Makes the file NAME with a new private key. The name is a scheme's, with or without a suffix such
 * as ".old". */
void workshop_new_key(const char *name);

/* The same, unless this run has made it. Returns the name. */
const char *workshop_key(const char *name);

/* `keelboot sign` with a header of 32 bytes, on a payload that depends on the options. That is
 * left in payload.bin. */
struct bytes workshop_sign(size_t size, const char *options);

/* Header, payload and protected TLVs of a well-formed image. */
struct bytes signed_part(struct bytes image);

/* Makes the stated sizes and SHA-256 digests of an edited image true again, as far as it can. */
struct bytes image_repaired(struct bytes image);

/* A copy whose verifiers are asked only once about each signature that holds. */
struct kb_trust trust_remembering(struct kb_trust trust);

/* A copy for which every signature holds, as if the signer had signed whatever it was given. */
struct kb_trust trust_gullible(struct kb_trust trust);

#endif
