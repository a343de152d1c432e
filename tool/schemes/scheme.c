#include "schemes/scheme.h"

#include <string.h>

const struct scheme *const schemes[] = {
    &scheme_ed25519,
    &scheme_p256,
    &scheme_p384,
    &scheme_rsa2048,
    &scheme_rsa3072,
    &scheme_mldsa44,
    &scheme_mldsa65,
    &scheme_mldsa87,
    &scheme_qdsa,
    &scheme_x25519,
    NULL,
};

const struct scheme *scheme_named(const char *name)
{
    for (const struct scheme *const *each = schemes; *each; each++)
        if (strcmp(name, (*each)->name) == 0 ||
            ((*each)->alias && strcmp(name, (*each)->alias) == 0))
            return *each;
    return NULL;
}

const struct scheme *scheme_of_type(const char *type)
{
    const struct scheme *scheme = scheme_named(type);

    if (!scheme)
        fail("--type: there is no type \"%s\"; choose one of %s", type, scheme_names());
    return scheme;
}

const char *scheme_names(void)
{
    struct buffer names = {0};
    for (const struct scheme *const *each = schemes; *each; each++)
        buffer_printf(&names, "%s%s", names.size ? ", " : "", (*each)->name);
    return buffer_text(&names);
}

const struct signature_mode *scheme_mode(const struct scheme *scheme, const char *name)
{
    for (const struct signature_mode *mode = scheme->modes; mode && mode->name; mode++)
        if (strcmp(mode->name, name) == 0)
            return mode;
    return NULL;
}

const struct named_verifier *mode_verifier(const struct signature_mode *mode, enum variant variant)
{
    const struct named_verifier *all = mode->verifiers->variant;
    if (all[variant].run)
        return &all[variant];
    return &all[all[VARIANT_FAST].run ? VARIANT_FAST : VARIANT_SMALL];
}

void scheme_require_signing(const struct key *key)
{
    if (!key->scheme->modes)
        fail("%s: %s keys do not sign images; make one that does with `keelboot keygen --type "
             "ed25519`",
             key->name, key->scheme->title);
}

void scheme_fail_invalid(const struct key *key)
{
    fail("%s: no signature can be checked with this %s key, which is blank, weak or damaged; "
         "export it again",
         key->name, key->scheme->title);
}

const struct signature_mode *mode_in_manifest(const struct signature_mode *mode)
{
    if (mode->pure || is_in_manifest(mode))
        return mode->pure ? NULL : mode;
    struct signature_mode *twin = allocate(sizeof *twin);
    *twin = *mode;
    twin->form = kb_form_manifest;
    twin->title = text_of("%s, in the manifest", mode->title);
    return twin;
}
