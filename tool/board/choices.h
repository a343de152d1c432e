/* The parts of the device core that a board can choose, each with its C name, so that the host's
 * configuration and the generated one cannot differ. */
#ifndef TOOL_BOARD_CHOICES_H
#define TOOL_BOARD_CHOICES_H

#include "board/board.h"

/* Sets the strategy, counter, rules, services and products of `board->config`. */
void choices_apply(struct board *board);

const char *strategy_symbol(const struct board *board);
const char *counter_symbol(const struct board *board); /* NULL for none */
const char *rule_symbol(kb_rule *rule);

#endif
