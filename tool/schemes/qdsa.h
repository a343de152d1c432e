/* qdsv's raw keys, wrapped as the tool's key files hold them. The sizes must be right. */
#ifndef TOOL_SCHEMES_QDSA_H
#define TOOL_SCHEMES_QDSA_H

#include "io/buffer.h"

/* As PKCS#8. */
struct bytes qdsa_wrap_seed(struct bytes seed);
struct bytes qdsa_wrap_secret(struct bytes secret);

/* As SubjectPublicKeyInfo. */
struct bytes qdsa_wrap_public(struct bytes public_key);

#endif
