/* The host's side of keelboot/cores.h: a thread for each worker, and the system's entropy. */
#ifndef SIM_CORES_H
#define SIM_CORES_H

#include "keelboot/cores.h"

/* For one job at a time. A thread that cannot be made is a core that never starts. */
extern const struct kb_cores sim_cores;

kb_entropy sim_entropy;

#endif
