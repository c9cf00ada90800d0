#include "outputs.h"

#include "fb_board.h"
#include "fb_port.h"
#include "gpio.h"

static const uint8_t pins[FB_OUTPUTS] = {FB_OUTPUT_PINS};

void outputs_start(void) {
    for (uint32_t output = 0; output < FB_OUTPUTS; ++output) {
        if (FB_OUTPUTS_FITTED & BIT(output)) {
            const bool shared = BIT(output) == FB_OUTPUT_INTERCONNECT;
            gpio_configure(pins[output], GPIO_OUTPUT |
                                             (shared ? GPIO_OPEN_DRAIN | GPIO_PULL_UP : 0) |
                                             (FB_OUTPUTS_ACTIVE_LOW & BIT(output) ? GPIO_HIGH : 0));
        }
    }
}

void outputs_write(uint32_t active, uint32_t changed) {
    for (uint32_t left = changed & FB_OUTPUTS_FITTED; left; left &= left - 1) {
        const int output = __builtin_ctz(left);
        gpio_write(pins[output], (active ^ FB_OUTPUTS_ACTIVE_LOW) & BIT(output));
    }
}

uint32_t fb_port_outputs_active(void) {
    uint32_t high = 0;
    for (uint32_t left = FB_OUTPUTS_FITTED; left; left &= left - 1) {
        const int output = __builtin_ctz(left);
        high |= (uint32_t)gpio_read(pins[output]) << output;
    }
    return (high ^ FB_OUTPUTS_ACTIVE_LOW) & FB_OUTPUTS_FITTED;
}
