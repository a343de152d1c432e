/* The production boot sequence behind the call that the meter makes. */
#include "board.h"
#include "keelboot/boot.h"

kb_status bench_boot(void);

kb_status bench_boot(void)
{
    return kb_boot(&kb_board_config);
}
