/* The user button of a Nucleo-64: PC13, which the board pulls up. */
#include "chips/stm32/pins.h"

enum { PORT_C = 2, PIN = 13, MODER_ANALOG = 3 << 2 * PIN, READINGS = 100 };

/* Pressed only if every reading says so, since the input takes a moment to come on. */
static bool is_pressed(const struct stm32_map *map)
{
    uint32_t port = map->gpio + PORT_C * GPIO_SIZE;
    uint32_t ever_high = 0;

    set_bits(map->gpio_clocks, 0, 1 << PORT_C);
    set_bits(port + GPIO_MODER, MODER_ANALOG, 0);
    for (int i = 0; i < READINGS && !ever_high; i++)
        ever_high = KB_REGISTER(port + GPIO_IDR) >> PIN & 1;
    set_bits(port + GPIO_MODER, 0, MODER_ANALOG);
    set_bits(map->gpio_clocks, 1 << PORT_C, 0);
    return !ever_high;
}

bool kb_stm32l4_button(void)
{
    return is_pressed(&stm32l4_map);
}

bool kb_stm32g0_button(void)
{
    return is_pressed(&stm32g0_map);
}
