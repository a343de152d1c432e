/* A session with the PKCS#11 token that a URI (RFC 7512) names. It lasts until exit. */
#ifndef TOOL_REMOTE_TOKEN_H
#define TOOL_REMOTE_TOKEN_H

#include <p11-kit/uri.h>

#include "io/buffer.h"

struct token {
    const char *name, *pin_file;
    P11KitUri *uri;
    CK_FUNCTION_LIST *module;
    CK_SESSION_HANDLE session;
};

/* Fails unless exactly one token matches. `pin_file` may be NULL. */
struct token *token_open(const char *uri, const char *pin_file);

void token_log_in(const struct token *token);

/* The one object of this class that the URI names, or CK_INVALID_HANDLE if there is none. */
CK_OBJECT_HANDLE token_find(const struct token *token, CK_OBJECT_CLASS class);

struct bytes token_attribute(const struct token *token, CK_OBJECT_HANDLE object,
                             CK_ATTRIBUTE_TYPE type);

/* Fails with "the token could not ACTION" and its reason, unless `result` is CKR_OK. */
void token_require(const struct token *token, CK_RV result, const char *action);

#endif
