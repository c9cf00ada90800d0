/* Each command brings the board down in another way. */
#include "cortex.h"
#include "fb_hooks.h"
#include "iwdg.h"

static uint32_t depth(volatile uint32_t *outer) {
    volatile uint32_t frame[32] = {*outer + 1};
    return frame[0] ? depth(frame) + frame[1] : 0;
}

bool fb_hook_command(const char *line) {
    if (fb_is(line, "feed")) {
        for (;;) {
            iwdg_feed();
            cortex_sleep();
        }
    } else if (fb_is(line, "mask")) {
        __asm volatile("cpsid i");
        for (SYST_CSR = 0;;) {
            cortex_sleep();
        }
    } else if (fb_is(line, "trap")) {
        __builtin_trap();
    } else if (fb_is(line, "overflow")) {
        return depth(&(uint32_t){0});
    }
    fb_say("hooked");
    return true;
}
