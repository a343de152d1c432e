/* Encrypted keys. A passphrase is never an argument, which other users could read: it is the first
 * line of a file, else $KEELBOOT_PASSPHRASE, else typed at a terminal. */
#ifndef TOOL_PKI_PASSPHRASE_H
#define TOOL_PKI_PASSPHRASE_H

#include "io/buffer.h"

/* `path` names the key in messages; `passphrase_file` may be NULL. */

/* The passphrase or PIN itself. A new one is typed twice. */
char *passphrase_obtain(const char *path, const char *passphrase_file, bool is_new);

/* PKCS#8 to EncryptedPrivateKeyInfo, and back. */
struct bytes passphrase_encrypt(const char *path, const char *passphrase_file, struct bytes der);
struct bytes passphrase_decrypt(const char *path, const char *passphrase_file, struct bytes der);

/* The body of a PEM block that has a DEK-Info header. */
struct bytes passphrase_decrypt_traditional(const char *path, const char *passphrase_file,
                                            const char *cipher, struct bytes der);

#endif
