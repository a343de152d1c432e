/* PEM blocks, also indented, re-wrapped or joined into one line, as secret stores return them. */
#ifndef TOOL_PKI_PEM_H
#define TOOL_PKI_PEM_H

#include "io/buffer.h"

struct pem_block {
    const char *label;
    const char *cipher; /* of the traditional encryption, "AES-256-CBC,IV"; else NULL */
    struct bytes der;
};

/* The content of a file as text for pem_take(). */
const char *pem_text(struct bytes content);

/* Takes the next block off `text`. False if there is none; fails if it is damaged. */
bool pem_take(const char *path, const char **text, struct pem_block *block);

struct bytes pem_encode(const char *label, struct bytes der);

#endif
