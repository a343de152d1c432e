/* The wider instructions would make this kernel no smaller. */
#include "../armv6m/small_stream.S"
