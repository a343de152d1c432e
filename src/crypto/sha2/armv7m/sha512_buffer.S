/* The wider instructions would make this kernel no smaller. */
#include "../armv6m/sha512_buffer.S"
