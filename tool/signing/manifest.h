/* The end of the protected area, for signers that sign a manifest. */
#ifndef TOOL_SIGNING_MANIFEST_H
#define TOOL_SIGNING_MANIFEST_H

#include "signing/signer.h"

/* Appends a signer TLV for each, and then a signature TLV for each, all with blank values. The
 * header states the area's size and is signed, so the room is made before anything is hashed. */
void manifest_reserve(struct buffer *records, const struct signers *signers);

/* Fills in the signer TLVs of an image whose header and payload are final. */
void manifest_describe(struct buffer *image, const struct signers *signers);

/* What the digest that each signer signs is made of. */
struct bytes manifest_message(struct bytes image, const struct signers *signers);

/* Fills in the signature TLVs, and stores each signature at its signer's index. */
void manifest_sign(struct buffer *image, const struct signers *signers, struct bytes *signatures);

#endif
