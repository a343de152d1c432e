#include "remote/holder.h"

#include <stdlib.h>
#include <string.h>

#include "io/process.h"

const struct key_holder *holder_of(const char *name)
{
    static const struct key_holder *const holders[] = {&holder_pkcs11, &holder_aws_kms, NULL};

    for (size_t i = 0; holders[i]; i++)
        if (strncmp(name, holders[i]->prefix, strlen(holders[i]->prefix)) == 0)
            return holders[i];
    return NULL;
}

struct bytes sign_by_command(const char *command, const struct key *key,
                             const struct signature_mode *mode, struct bytes content)
{
    setenv("KEELBOOT_KEY", key->name, 1);
    setenv("KEELBOOT_SCHEME", key->scheme->name, 1);
    setenv("KEELBOOT_MODE", mode->name, 1);
    return process_run("--sign-command", (const char *[]){"sh", "-c", command, NULL},
                       mode_message(mode, content));
}
