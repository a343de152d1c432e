/* Here the long multiply takes a fixed time, so Armv7-M's detour is not needed. */
#include "crypto/ecdh/secret_product.c" /* NOLINT(bugprone-suspicious-include) */
