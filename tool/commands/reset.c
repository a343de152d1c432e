#include "client/client.h"

static int run(const struct arguments *arguments)
{
    client_reset(client_connect(arguments));
    return EXIT_DONE;
}

static const struct option_spec options[] = {OPTIONS_OF_CLIENT, {0}};

const struct command command_reset = {
    .name = "reset",
    .summary = "Reset a device that is in serial recovery",
    .example = "--port /dev/ttyACM0",
    .details = "The boot that follows installs what was uploaded. Let go of the pin first.",
    .options = options,
    .run = run,
};
